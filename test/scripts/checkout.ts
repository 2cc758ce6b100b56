import { cpSync, mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { ROOT } from '../../scripts/support/paths.ts';

/** A temporary folder with copies of some of the repository's paths. */
export function tempCheckout(...copied: string[]) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), 'caisson-checkout-')));
  for (const path of copied) cpSync(join(ROOT, path), join(root, path), { recursive: true });
  return {
    root,
    write(path: string, content: string, mode = 0o644) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), content, { mode });
    },
    remove: () => rmSync(root, { recursive: true, force: true }),
  };
}
