import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { isBusy } from './database.ts';

export interface Lock {
  release(): void;
}

/** Null when someone else holds it. It is SQLite's lock on an empty file, which the system frees at our death. */
export function tryLock(home: string, name: string): Lock | null {
  const folder = join(home, 'locks');
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  const file = new Sqlite(join(folder, name), { timeout: 0 });
  try {
    file.pragma('journal_mode = MEMORY');
    file.exec('BEGIN IMMEDIATE');
    return { release: () => void file.close() };
  } catch (error) {
    file.close();
    if (isBusy(error)) return null;
    throw error;
  }
}

export function isFree(home: string, name: string): boolean {
  const lock = tryLock(home, name);
  lock?.release();
  return lock !== null;
}
