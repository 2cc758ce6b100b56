import { constants, lstatSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { codeOf } from '../../../shared/errors.ts';
import { Fault } from '../fault.ts';
import type { Boundary } from './boundary.ts';

export interface Excerpt {
  text: string;
  isCut: boolean;
}

export const MAX_DEFINITION_BYTES = 256 * 1024;

/** Never wait for a FIFO's writer, nor follow a link put in place after the boundary was checked. */
const OPEN_FLAGS = constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOFOLLOW;

/** Synchronous because nearly every path asked about at start-up is absent, and this way costs microseconds. */
export function mayExist(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined;
  } catch (error) {
    return codeOf(error) !== 'ENOTDIR';
  }
}

/** Reads a regular file, up to `limit` bytes. */
export async function readBytes(
  path: string,
  boundary: Boundary,
  limit: number,
): Promise<{ bytes: Uint8Array; isCut: boolean; executable: boolean }> {
  const file = await open(await boundary(path), OPEN_FLAGS);
  try {
    const stats = await file.stat();
    if (!stats.isFile()) throw new Fault('is not a regular file');
    const { buffer, bytesRead } = await file.read(new Uint8Array(Math.min(stats.size, limit)));
    return {
      bytes: buffer.subarray(0, bytesRead),
      isCut: stats.size > limit,
      executable: (stats.mode & 0o111) !== 0,
    };
  } finally {
    await file.close();
  }
}

export async function readText(path: string, boundary: Boundary, limit: number): Promise<Excerpt> {
  const { bytes, isCut } = await readBytes(path, boundary, limit);
  // Streaming holds back a character that the cut has split.
  return { text: new TextDecoder().decode(bytes, { stream: isCut }), isCut };
}

export const readDefinition = (path: string, boundary: Boundary): Promise<Excerpt> =>
  readText(path, boundary, MAX_DEFINITION_BYTES);

export function wholeText({ text, isCut }: Excerpt): string {
  if (isCut) throw new Fault(`is larger than ${MAX_DEFINITION_BYTES / 1024} KiB`);
  return text;
}

export function requireUtf8(text: string): void {
  if (text.includes('\0')) throw new Fault('is not UTF-8 text (UTF-16, perhaps); save it as UTF-8', 1);
}
