import { createHash } from 'node:crypto';
import { closeSync, constants, openSync, readlinkSync, readSync, type Stats } from 'node:fs';
import { type Entry, MAX_FILE_BYTES } from '../shared/files.ts';
import { CONTENT_CHUNK_BYTES } from '../shared/guest-protocol.ts';
import { evenIfDenied } from './rights.ts';
import { hasVanished } from './vanished.ts';
import { inWorkspace } from './watcher.ts';

const chunk = Buffer.allocUnsafeSlow(CONTENT_CHUNK_BYTES);
const { O_RDONLY, O_NOFOLLOW, O_NONBLOCK, O_NOCTTY } = constants;

/** Reads no further than the size that was seen, so a file that keeps growing still ends. */
function* chunksOf(path: string, stat: Stats): Generator<Uint8Array> {
  if (stat.isSymbolicLink()) {
    yield evenIfDenied(() => readlinkSync(inWorkspace(path), 'buffer'));
    return;
  }
  const fd = evenIfDenied(() => openSync(inWorkspace(path), O_RDONLY | O_NOFOLLOW | O_NONBLOCK | O_NOCTTY));
  try {
    for (let left = stat.size, length = 1; left > 0 && length > 0; left -= length) {
      length = readSync(fd, chunk, 0, Math.min(left, chunk.length), null);
      yield chunk.subarray(0, length);
    }
  } finally {
    closeSync(fd);
  }
}

/** The entry of exactly the bytes given to `use`, or null when the path changed kind or went meanwhile. */
export async function readEntry(
  path: string,
  stat: Stats,
  use?: (bytes: Uint8Array) => Promise<void>,
): Promise<Entry | null> {
  const hash = createHash('sha256');
  const mode = stat.isSymbolicLink() ? 0 : stat.mode & 0o777;
  if (stat.size > MAX_FILE_BYTES) {
    return {
      kind: 'large',
      hash: hash.update(`${stat.size} ${stat.mtimeMs}`).digest('hex'),
      size: stat.size,
      mode,
    };
  }
  let size = 0;
  try {
    for (const bytes of chunksOf(path, stat)) {
      hash.update(bytes);
      size += bytes.length;
      if (use) await use(bytes);
    }
  } catch (error) {
    if (hasVanished(error)) return null;
    throw error;
  }
  return { kind: stat.isSymbolicLink() ? 'link' : 'file', hash: hash.digest('hex'), size, mode };
}
