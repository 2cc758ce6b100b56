import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';
import type { Entry } from '../../shared/files.ts';
import type { ReviewFile } from '../../shared/review.ts';
import type { Blobs } from '../trace/blobs.ts';
import { diffBlobs } from './diff.ts';

// All strings here are bytes, one to a character, so that a patch is exact in any encoding.

const BASE85 = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz!#$%&()*+-;<=>?@^_`{|}~';
const BINARY_LINE_BYTES = 52;

const modeOf = ({ kind, mode }: Entry) => (kind === 'link' ? '120000' : mode & 0o100 ? '100755' : '100644');

function quoted(path: string): string {
  const bytes = Buffer.from(path).toString('latin1');
  const escaped = bytes.replace(
    /[^ -~\x80-\xff]|["\\]/g,
    (c) => `\\${c.charCodeAt(0).toString(8).padStart(3, '0')}`,
  );
  return escaped === bytes ? bytes : `"${escaped}"`;
}

const gitId = (bytes: Buffer | null) =>
  bytes ? createHash('sha1').update(`blob ${bytes.length}\0`).update(bytes).digest('hex') : '0'.repeat(40);

function binaryLiteral(bytes: Buffer): string {
  const packed = deflateSync(bytes);
  const lines = [`literal ${bytes.length}`];
  for (let at = 0; at < packed.length; at += BINARY_LINE_BYTES) {
    const row = packed.subarray(at, at + BINARY_LINE_BYTES);
    const padded = Buffer.concat([row], Math.ceil(row.length / 4) * 4);
    // The letters after the ten digits also spell a row's length.
    let line = BASE85.charAt(9 + row.length);
    for (let word = 0; word < padded.length; word += 4) {
      const value = padded.readUInt32BE(word);
      for (let place = 85 ** 4; place >= 1; place /= 85)
        line += BASE85.charAt(Math.floor(value / place) % 85);
    }
    lines.push(line);
  }
  return `${lines.join('\n')}\n\n`;
}

function filePatch(
  blobs: Blobs,
  from: string,
  to: string,
  before: Entry | null,
  after: Entry | null,
): string {
  const [a, b] = [quoted(`a/${from}`), quoted(`b/${to}`)];
  let patch = `diff --git ${a} ${b}\n`;
  if (before && after) {
    if (modeOf(before) !== modeOf(after)) patch += `old mode ${modeOf(before)}\nnew mode ${modeOf(after)}\n`;
    if (from !== to) patch += `similarity index 100%\nrename from ${quoted(from)}\nrename to ${quoted(to)}\n`;
    // Git has no words for a change of any permission but the right to run.
    if (before.hash === after.hash) return from === to && modeOf(before) === modeOf(after) ? '' : patch;
  } else if (after) patch += `new file mode ${modeOf(after)}\n`;
  else if (before) patch += `deleted file mode ${modeOf(before)}\n`;

  const diff = diffBlobs(blobs, before?.hash ?? null, after?.hash ?? null, 'latin1');
  if (diff.kind !== 'text') {
    const [old, fresh] = [before && blobs.get(before.hash), after && blobs.get(after.hash)];
    return `${patch}index ${gitId(old)}..${gitId(fresh)}\nGIT binary patch\n${binaryLiteral(fresh ?? Buffer.alloc(0))}`;
  }
  const label = (name: string, entry: Entry | null) =>
    entry ? name + (name.includes(' ') ? '\t' : '') : '/dev/null';
  if (diff.hunks.length > 0) patch += `--- ${label(a, before)}\n+++ ${label(b, after)}\n`;
  const range = (start: number, lines: number) => `${lines === 0 ? start - 1 : start},${lines}`;
  for (const { oldStart, oldLines, newStart, newLines, lines } of diff.hunks) {
    patch += `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@\n${lines.join('\n')}\n`;
  }
  return patch;
}

/** What apply would write by default, in git's format, a file at a time. */
export function* patchOf(blobs: Blobs, files: ReviewFile[]): Generator<Buffer> {
  const byPath = new Map(files.map((file) => [file.path, file]));
  const renamed = new Set(files.map(({ renamedFrom }) => renamedFrom));
  for (const { path, before, after, renamedFrom, ignored } of files) {
    if (ignored || renamed.has(path) || after?.kind === 'large') continue;
    const source = renamedFrom === null ? null : byPath.get(renamedFrom);
    const patch =
      before && after && before.kind !== after.kind
        ? filePatch(blobs, path, path, before, null) + filePatch(blobs, path, path, null, after)
        : filePatch(blobs, source?.path ?? path, path, source?.before ?? before, after);
    yield Buffer.from(patch, 'latin1');
  }
}
