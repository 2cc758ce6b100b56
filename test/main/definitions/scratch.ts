import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { onTestFinished } from 'vitest';
import { Definitions } from '../../../src/main/definitions/definitions.ts';

export const RESOURCES = join(import.meta.dirname, '../../../resources');

type Tree = Record<string, string | Uint8Array | { link: string }>;

/** A temporary folder that holds `project/` and `home/`, and is removed when the test ends. */
export function scratch(tree: Tree = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'caisson-definitions-')));
  onTestFinished(() => rmSync(root, { recursive: true }));
  const at = (path: string) => join(root, path);
  mkdirSync(at('project'));
  for (const [path, content] of Object.entries(tree)) {
    mkdirSync(dirname(at(path)), { recursive: true });
    if (typeof content === 'object' && 'link' in content) symlinkSync(content.link, at(path));
    else writeFileSync(at(path), content);
  }
  return {
    at,
    definitions: new Definitions({ project: at('project'), home: at('home'), resources: RESOURCES }),
  };
}

export const markdown = (frontmatter: string, body = 'Do the work.') =>
  `---\n${frontmatter}\n---\n\n${body}\n`;
