import { closeSync, mkdirSync, openSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { codeOf, messageOf, Problem } from '../../shared/errors.ts';
import { MIGRATIONS } from './migrations.ts';

export type Database = Sqlite.Database;

/** Another process's longest write is a copy-in batch or a migration. */
const BUSY_WAIT_MS = 30_000;

export function openDatabase(home: string): Database {
  const file = join(home, 'caisson.db');
  try {
    mkdirSync(home, { recursive: true, mode: 0o700 });
    createPrivately(file);
    const database = new Sqlite(file, { timeout: BUSY_WAIT_MS });
    const format = formatOf(database);
    if (format > MIGRATIONS.length) {
      database.close();
      throw new Error(
        `it has format ${format}, from a newer Caisson; this one reads up to ${MIGRATIONS.length}`,
      );
    }
    useWriteAheadLog(database);
    // A commit survives the death of the process. `durably` is for what must survive a power cut too.
    database.pragma('synchronous = NORMAL');
    database.pragma('cache_size = -4000');
    database.pragma('journal_size_limit = 33554432');
    if (format < MIGRATIONS.length) migrate(database);
    return database;
  } catch (error) {
    throw new Problem('usage', `Cannot open ${file}: ${messageOf(error)}. It was left as it is.`, {
      cause: error,
    });
  }
}

/** SQLite gives its other files this one's mode. Closing an existing file would drop this process's locks on it. */
function createPrivately(file: string): void {
  try {
    closeSync(openSync(file, 'wx', 0o600));
  } catch (error) {
    if (codeOf(error) !== 'EEXIST') throw error;
  }
}

const formatOf = (database: Database) => database.pragma('user_version', { simple: true }) as number;

export const isBusy = (error: unknown): boolean =>
  error instanceof Sqlite.SqliteError && error.code.startsWith('SQLITE_BUSY');

/** When two first runs race, SQLite refuses one switch at once instead of waiting. */
function useWriteAheadLog(database: Database): void {
  for (const deadline = Date.now() + BUSY_WAIT_MS; ;) {
    try {
      database.pragma('journal_mode = WAL');
      return;
    } catch (error) {
      if (!isBusy(error) || Date.now() > deadline) throw error;
    }
  }
}

function migrate(database: Database): void {
  database
    .transaction(() => {
      // Read again under the write lock: another process may have got here first.
      for (const migration of MIGRATIONS.slice(formatOf(database))) database.exec(migration);
      database.pragma(`user_version = ${MIGRATIONS.length}`);
    })
    .immediate();
}
