import { createHash } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { say } from '../support/failure.ts';
import { ROOT } from '../support/paths.ts';
import { runNode, TO_STDERR } from '../support/run.ts';

const SOURCE_FOLDERS = ['src', 'resources', 'scripts'];
const CONFIGURATION = /^(package.*\.json|tsconfig.*\.json|.*\.config\.ts)$/;
// Inside out/, so that deleting the bundles deletes the claim that they are fresh.
const STAMP = join(ROOT, 'out/.sources');

/** Changes whenever a file that the build reads is added, removed or written. */
export function sourceFingerprint(root: string): string {
  const sources = SOURCE_FOLDERS.flatMap((folder) =>
    readdirSync(join(root, folder), { recursive: true, encoding: 'utf8' }).map((path) => join(folder, path)),
  );
  const configuration = readdirSync(root).filter((name) => CONFIGURATION.test(name));
  const hash = createHash('sha256');
  for (const path of [...sources, ...configuration].toSorted()) {
    const stats = statSync(join(root, path), { throwIfNoEntry: false });
    if (stats?.isFile()) hash.update(`${path}\0${stats.size}\0${stats.mtimeMs}\0`);
  }
  return hash.digest('hex');
}

export async function buildBundles(): Promise<void> {
  say('Building.');
  // Taken first, so that an edit made during the build leaves it stale.
  const fingerprint = sourceFingerprint(ROOT);
  rmSync(STAMP, { force: true });
  await runNode([join(ROOT, 'scripts/build.ts')], TO_STDERR);
  writeFileSync(STAMP, fingerprint);
}

export async function ensureBundles(): Promise<void> {
  if (!existsSync(STAMP) || readFileSync(STAMP, 'utf8') !== sourceFingerprint(ROOT)) await buildBundles();
}
