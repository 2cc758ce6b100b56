import {
  EVENT_VERSION,
  type EventData,
  type EventType,
  MAIN_AGENT,
  type TraceEvent,
} from '../../shared/events.ts';
import { projectEvent, viewOf } from '../../shared/project-event.ts';
import { isWorking, type SessionView } from '../../shared/session-view.ts';
import { sha256 } from './blobs.ts';
import { eventOf, type EventRow, type Store } from './store.ts';

/** The events that change a session's state, and so its row in the list. */
const LISTED: ReadonlySet<EventType> = new Set([
  'turn.started',
  'turn.resumed',
  'turn.finished',
  'plan.proposed',
  'plan.decided',
  'question.asked',
  'question.answered',
  'network.asked',
  'network.decided',
  'apply.started',
  'apply.finished',
]);

/** How stale the step count and cost in the list may be during a run. */
const LIST_REFRESH_MS = 1000;

export const chainHash = (previous: string, session: string, row: Omit<EventRow, 'hash'>): string =>
  sha256(
    [previous, session, row.seq, row.parent ?? '', row.version, row.agent, row.at, row.type, row.data].join(
      '\n',
    ),
  );

export interface Projection {
  project(event: TraceEvent): void;
}

/** One session's events and their projections. Its owner appends; any other process refreshes. */
export class Trace {
  readonly id: string;
  readonly store: Store;
  readonly events: TraceEvent[];
  readonly view: SessionView;
  /** The API keys that must never be recorded. */
  readonly keys: () => string[];
  readonly #listeners = new Set<(event: TraceEvent) => void>();
  readonly #projections = new Map<string, Projection>();
  #listedAt = 0;

  constructor(store: Store, id: string, keys: () => string[] = () => []) {
    this.id = id;
    this.store = store;
    this.keys = keys;
    this.events = store.events(id);
    this.view = viewOf(this.events);
  }

  /** The event is committed when this returns, and the result is what was recorded. */
  append<Type extends EventType>(
    type: Type,
    data: EventData[Type],
    agent: string = MAIN_AGENT,
  ): EventData[Type] {
    const last = this.events.at(-1);
    const json = this.keys().reduce(
      (text, key) => text.replaceAll(key, '[key removed]'),
      JSON.stringify(data),
    );
    const fields = {
      seq: (last?.seq ?? 0) + 1,
      parent: last?.seq ?? null,
      version: EVENT_VERSION,
      agent,
      at: Date.now(),
      type,
      data: json,
    };
    const row = { ...fields, hash: chainHash(last?.hash ?? '', this.id, fields) };
    // Parsed back, so that a live projection equals the one made after a restart.
    const event = eventOf(row);

    if (!last || LISTED.has(type)) {
      this.store.transaction(() => {
        if (!last) this.#list(event);
        this.store.insertEvent(this.id, row);
        projectEvent(this.view, event);
        this.#list(event);
      });
    } else {
      this.store.insertEvent(this.id, row);
      projectEvent(this.view, event);
      if (
        type === 'step.started' &&
        (this.view.turn?.steps === 1 || event.at - this.#listedAt > LIST_REFRESH_MS)
      )
        this.#list(event);
    }
    this.#announce(event);
    return event.data as EventData[Type];
  }

  /** Takes in what another process has appended. */
  refresh(): void {
    for (const event of this.store.events(this.id, this.view.seq)) {
      projectEvent(this.view, event);
      this.#announce(event);
    }
  }

  #announce(event: TraceEvent): void {
    this.events.push(event);
    for (const listener of this.#listeners) listener(event);
  }

  #list({ type, at }: TraceEvent): void {
    this.store.sessions.save(this.id, this.view, isWorking(this.view) || type === 'apply.started', at);
    this.#listedAt = at;
  }

  /** Listens to new events until the returned function is called. */
  subscribe(listener: (event: TraceEvent) => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** The one projection of this name. A new one is fed every event so far, and each later one. */
  projection<Kind extends Projection>(name: string, create: () => Kind): Kind {
    const existing = this.#projections.get(name);
    if (existing) return existing as Kind;
    const projection = create();
    for (const event of this.events) projection.project(event);
    this.subscribe((event) => projection.project(event));
    this.#projections.set(name, projection);
    return projection;
  }

  /** Resolves once `condition` holds, checking after each event, or when `signal` aborts. */
  until(condition: () => boolean, signal: AbortSignal): Promise<void> {
    return new Promise((resolve) => {
      const check = () => {
        if (!signal.aborted && !condition()) return;
        unsubscribe();
        signal.removeEventListener('abort', check);
        resolve();
      };
      const unsubscribe = this.subscribe(check);
      signal.addEventListener('abort', check);
      check();
    });
  }
}
