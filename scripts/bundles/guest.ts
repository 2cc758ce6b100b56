import { copyFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'rolldown';
import { ROOT } from '../support/paths.ts';

/** The engine's architecture may not be this machine's, so both addons are kept. */
const ARCHITECTURES = ['x64', 'arm64'];

export async function buildGuest(): Promise<void> {
  const out = join(ROOT, 'out/guest');
  await build({
    input: join(ROOT, 'src/guest/main.ts'),
    platform: 'node',
    cwd: ROOT,
    transform: { target: 'node20' },
    output: { file: join(out, 'guest.cjs'), format: 'cjs' },
  });
  copyFileSync(join(ROOT, 'resources/python/prime.py'), join(out, 'prime.py'));
  for (const arch of ARCHITECTURES) {
    copyFileSync(
      join(ROOT, `node_modules/node-pty/prebuilds/linux-${arch}/pty.node`),
      join(out, `pty-${arch}.node`),
    );
  }
}
