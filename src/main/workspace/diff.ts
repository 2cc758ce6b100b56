import { structuredPatch } from 'diff';
import type { FileDiff } from '../../shared/review.ts';
import type { Blobs } from '../trace/blobs.ts';

const MAX_TEXT_BYTES = 8 * 1024 * 1024;

/** Comparing is quadratic at worst, so it is given up after this long. */
export const COMPARE_MS = 1000;

type NotText = Exclude<FileDiff, { kind: 'text' }>;

export function textOfBlob(blobs: Blobs, hash: string | null, encoding: 'utf8' | 'latin1'): string | NotText {
  if (hash === null) return '';
  // A file too large to checkpoint has no blob.
  if ((blobs.sizeOf(hash) ?? Infinity) > MAX_TEXT_BYTES) return { kind: 'large' };
  const bytes = blobs.get(hash);
  return bytes.includes(0) ? { kind: 'binary' } : bytes.toString(encoding);
}

export function diffBlobs(
  blobs: Blobs,
  before: string | null,
  after: string | null,
  encoding: 'utf8' | 'latin1' = 'utf8',
): FileDiff {
  const [old, fresh] = [textOfBlob(blobs, before, encoding), textOfBlob(blobs, after, encoding)];
  if (typeof old !== 'string') return old;
  if (typeof fresh !== 'string') return fresh;
  const patch = structuredPatch('', '', old, fresh, '', '', { context: 3, timeout: COMPARE_MS });
  return patch ? { kind: 'text', hunks: patch.hunks } : { kind: 'large' };
}
