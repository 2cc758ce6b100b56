import { spawnSync } from 'node:child_process';
import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { ROOT } from '../../scripts/support/paths.ts';
import { toolScript } from '../../scripts/support/run.ts';
import { tempCheckout } from './checkout.ts';

const REJECTED = [
  ['main/trace/upward.ts', "import '../agent/loop.ts';", 'main/trace may not import main/agent'],
  [
    'main/tools/deep/er/upward.ts',
    "import '../../../agent/loop.ts';",
    'main/tools may not import main/agent',
  ],
  ['main/tools/roundabout.ts', "import '../../main/agent/loop.ts';", 'main/tools may not import main/agent'],
  ['main/models/lazy.ts', "await import('../tools/bash.ts');", 'main/models may not import main/tools'],
  ['main/policy/type.ts', "export type { Tool } from '../tools/bash.ts';", 'main/policy may not import'],
  [
    'main/policy/inline.ts',
    "export type Tool = import('../tools/bash.ts').Tool;",
    'main/policy may not import',
  ],
  ['main/api/all.ts', "export * from '../web/server.ts';", 'main/api may not import main/web'],
  ['main/web/electron.ts', "import 'electron/main';", 'may import electron'],
  ['main/agent/test.ts', "import '../../../test/model.ts';", 'main/agent may not import test/model.ts'],
  ['main/misc/unlisted.ts', "import '../../shared/plan.ts';", 'src/main/misc is in no layer'],
  ['shared/node.ts', "import 'node:fs';", 'shared must run without Node'],
  ['shared/bare-node.ts', "import 'fs';", 'shared must run without Node'],
  ['shared/dom.ts', "import 'react-dom';", 'neither Node nor the DOM'],
  ['shared/main.ts', "import '../main/trace/store.ts';", 'shared may not import main/trace'],
  ['guest/main.ts', "import '../main/sandbox/pipe.ts';", 'guest may not import main/sandbox'],
  ['renderer/screen/main.tsx', "import '../../main/api/router.ts';", 'renderer may not import main/api'],
  ['renderer/electron.ts', "import 'electron';", 'may import electron'],
  ['cli/sessions.ts', "import '../main/sessions/start.ts';", 'cli may not import main/sessions'],
];

const ACCEPTED = [
  [
    'main/agent/downward.ts',
    "import '../trace/store.ts';\nimport '../../shared/plan.ts';\nimport 'node:fs';",
  ],
  ['main/trace/deep/namesake.ts', "import '../agent/columns.ts';"],
  ['main/index.ts', "import 'electron';\nimport './desktop/window.ts';"],
  ['main/desktop/menu.ts', "import 'electron';\nimport '../api/router.ts';"],
  ['preload/index.ts', "import 'electron';"],
  ['shared/schema.ts', "import 'zod/mini';\nimport './plan.ts';"],
  ['guest/index.ts', "import 'node-pty';\nimport '../shared/plan.ts';"],
  ['renderer/screen/view.tsx', "import 'react';\nimport '../../shared/plan.ts';"],
  [
    'cli/main.ts',
    "import '../main/api/router.ts';\nimport '../main/web/server.ts';\nimport '../../package.json';",
  ],
];

const checkout = tempCheckout(
  'oxlint.config.ts',
  'package.json',
  'tsconfig.json',
  'tsconfig.base.json',
  'scripts',
);
let exitCode: number | null;
let diagnostics: { filename: string; message: string }[];

const messagesFor = (path: string) =>
  diagnostics.filter(({ filename }) => filename === `src/${path}`).map(({ message }) => message);

beforeAll(() => {
  symlinkSync(join(ROOT, 'node_modules'), join(checkout.root, 'node_modules'), 'junction');
  for (const [path, code] of [...REJECTED, ...ACCEPTED]) checkout.write(`src/${path}`, `${code}\n`);
  const lint = spawnSync(process.execPath, [toolScript('oxlint'), '--format=json', 'src'], {
    cwd: checkout.root,
    encoding: 'utf8',
  });
  exitCode = lint.status;
  diagnostics = JSON.parse(lint.stdout).diagnostics;
}, 60_000);

afterAll(checkout.remove);

test('a wrong import fails the lint', () => expect(exitCode).toBe(1));

test.each(REJECTED)('rejects %s: %s', (path, _code, reason) => {
  expect(messagesFor(path)).toEqual([expect.stringContaining(reason)]);
});

test.each(ACCEPTED)('accepts %s', (path) => expect(messagesFor(path)).toEqual([]));
