import { codeOf } from '../shared/errors.ts';

const VANISHED = new Set([
  'ENOENT',
  'ENOTDIR',
  'EISDIR',
  'EINVAL',
  'EAGAIN',
  'ELOOP',
  'ESRCH',
  'ENXIO',
  'ENAMETOOLONG',
]);

/** Files and processes come and go while we look. This one went, or became something else. */
export const hasVanished = (error: unknown): boolean => VANISHED.has(codeOf(error) ?? '');

export function unlessVanished<Result>(look: () => Result): Result | null {
  try {
    return look();
  } catch (error) {
    if (hasVanished(error)) return null;
    throw error;
  }
}
