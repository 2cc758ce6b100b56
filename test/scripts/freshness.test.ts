import { renameSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, describe, expect, test } from 'vitest';
import { sourceFingerprint } from '../../scripts/setup/bundles.ts';
import { packagesMatchLockfile } from '../../scripts/setup/packages.ts';
import { tempCheckout } from './checkout.ts';

let checkout: ReturnType<typeof tempCheckout>;
beforeEach(() => {
  checkout = tempCheckout();
});
afterEach(() => checkout.remove());

describe('npm packages', () => {
  const zod = { 'node_modules/zod': { version: '4.0.0' } };
  const lock = { '': {}, ...zod, 'node_modules/fsevents': { version: '2.0.0', optional: true } };
  beforeEach(() => checkout.write('package-lock.json', JSON.stringify({ packages: lock })));

  test('are stale in a fresh clone', () => expect(packagesMatchLockfile(checkout.root)).toBe(false));

  test.each([
    ['only an optional one is missing', zod, true],
    ['one more was installed', { ...zod, 'node_modules/extra': { version: '1.0.0' } }, true],
    ['a required one is missing', {}, false],
    ['a version differs', { 'node_modules/zod': { version: '3.0.0' } }, false],
  ])('when %s', (_case, packages, fresh) => {
    checkout.write('node_modules/.package-lock.json', JSON.stringify({ packages }));
    expect(packagesMatchLockfile(checkout.root)).toBe(fresh);
  });
});

describe('the bundles', () => {
  let built: string;
  beforeEach(() => {
    for (const path of ['src/cli/main.ts', 'resources/icon.svg', 'scripts/build.ts'])
      checkout.write(path, 'old');
    built = sourceFingerprint(checkout.root);
  });

  test.each([
    ['src/cli/main.ts', false],
    ['src/cli/new.ts', false],
    ['package-lock.json', false],
    ['electron.vite.config.ts', false],
    ['README.md', true],
    ['test/cli.test.ts', true],
  ])('after writing %s are fresh: %s', (path, fresh) => {
    checkout.write(path, 'changed');
    expect(sourceFingerprint(checkout.root) === built).toBe(fresh);
  });

  test('are stale after a rename, which keeps size and time', () => {
    renameSync(join(checkout.root, 'src/cli/main.ts'), join(checkout.root, 'src/cli/index.ts'));
    expect(sourceFingerprint(checkout.root)).not.toBe(built);
  });
});
