import type { Statement, Transaction } from 'better-sqlite3';
import type { TraceEvent } from '../../shared/events.ts';
import { Blobs } from './blobs.ts';
import { type Database, openDatabase } from './database.ts';
import { Inbox } from './inbox.ts';
import { ProjectHosts } from './project-hosts.ts';
import { SessionIndex } from './session-index.ts';

export type EventRow = Omit<TraceEvent, 'data'> & { data: string };

export const eventOf = (row: EventRow): TraceEvent =>
  ({ ...row, data: JSON.parse(row.data) as unknown }) as TraceEvent;

/** The data folder's database: every session's events, and the contents that they name. */
export class Store {
  readonly home: string;
  readonly blobs: Blobs;
  readonly sessions: SessionIndex;
  readonly inbox: Inbox;
  readonly projectHosts: ProjectHosts;
  readonly #database: Database;
  readonly #insert: Statement<[string, EventRow]>;
  readonly #select: Statement<[string, number], EventRow>;
  readonly #transaction: Transaction<(work: () => unknown) => unknown>;

  constructor(home: string) {
    this.home = home;
    const database = (this.#database = openDatabase(home));
    this.blobs = new Blobs(database);
    this.sessions = new SessionIndex(database);
    this.inbox = new Inbox(database);
    this.projectHosts = new ProjectHosts(database);
    this.#insert = database.prepare(
      'INSERT INTO events VALUES (?, @seq, @parent, @version, @agent, @at, @type, @data, @hash)',
    );
    this.#select = database.prepare(
      'SELECT seq, parent, version, agent, at, type, data, hash FROM events WHERE session = ? AND seq > ? ORDER BY seq',
    );
    this.#transaction = database.transaction((work) => work());
  }

  insertEvent(session: string, row: EventRow): void {
    this.#insert.run(session, row);
  }

  events(session: string, after = 0): TraceEvent[] {
    return this.#select.all(session, after).map(eventOf);
  }

  transaction<Result>(work: () => Result): Result {
    return this.#transaction.immediate(work) as Result;
  }

  /** What `work` commits, and all before it, is on the disk when this returns. */
  durably<Result>(work: () => Result): Result {
    this.#database.pragma('synchronous = FULL');
    try {
      return work();
    } finally {
      this.#database.pragma('synchronous = NORMAL');
    }
  }

  /** Facts are a cache of what is slow to find out. */
  fact(key: string): string | undefined {
    return this.#database.prepare<[string], string>('SELECT value FROM facts WHERE key = ?').pluck().get(key);
  }

  remember(key: string, value: string): void {
    this.#database.prepare('INSERT OR REPLACE INTO facts VALUES (?, ?)').run(key, value);
  }

  close(): void {
    this.#database.close();
  }
}
