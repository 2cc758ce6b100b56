import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';

// Daemons live here, and `su` without a login leaves these off PATH.
const SYSTEM_FOLDERS = ['/usr/sbin', '/sbin'];

export function findProgram(name: string): string | undefined {
  const file = process.platform === 'win32' ? `${name}.exe` : name;
  return [...(process.env.PATH ?? '').split(delimiter), ...SYSTEM_FOLDERS]
    .filter((folder) => folder !== '')
    .map((folder) => join(folder, file))
    .find((path) => existsSync(path));
}

export const isRoot = (): boolean => process.getuid?.() === 0;
