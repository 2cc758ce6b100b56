import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { Sandboxes } from '../../../src/main/sandbox/sandboxes.ts';
import { Store } from '../../../src/main/trace/store.ts';
import { DEFAULT_RESOURCES } from '../../../src/shared/resources.ts';
import { afterCommands } from '../../support/harness.ts';
import { ROOT } from '../../support/scratch.ts';

test('a file whose transfer is cut short leaves the old one whole, and no change behind', async () => {
  const session = await afterCommands(['true'], { 'data.txt': 'old\n' });
  await session.close();
  const store = new Store(session.home);
  onTestFinished(() => store.close());
  const sandboxes = new Sandboxes({
    resources: join(ROOT, 'resources'),
    guest: join(ROOT, 'out/guest'),
    image: undefined,
    env: session.env,
  });
  const readied = await sandboxes.prepare(() => {}, new AbortController().signal);
  const blueprint = { ...readied, resources: DEFAULT_RESOURCES };
  const guest = await sandboxes.start(session.id, blueprint, true, store.blobs, () => {});
  const half = { kind: 'file', hash: store.blobs.put(Buffer.from('ne')), size: 4, mode: 0o644 } as const;
  await expect(guest.restore([{ path: 'data.txt', after: half }])).rejects.toThrow('cut short');
  await guest.discard();

  const resumed = session.open().attach(session.id);
  expect((await resumed.send()).turn?.ending).toEqual({ status: 'done' });
  expect((await resumed.review()).files).toEqual([]);
});
