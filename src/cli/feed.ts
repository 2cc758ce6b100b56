import type { Command } from '../shared/commands.ts';
import type { Api, SessionUpdate } from '../shared/contract.ts';
import type { TraceEvent } from '../shared/events.ts';
import { projectEvent, viewOf } from '../shared/project-event.ts';
import type { ApplyResult } from '../shared/review.ts';
import { emptyView, type SessionState, type SessionView, stateOf } from '../shared/session-view.ts';

export type News = { type: 'event'; event: TraceEvent } | Exclude<SessionUpdate, { type: 'events' }>;

/** Follows a session. Its listener hears one thing at a time, with the view as it was just then. */
export class Feed {
  readonly api: Api;
  readonly id: string;
  readonly view = emptyView();
  readonly #closing = new AbortController();
  #following: Promise<void> = Promise.resolve();
  #failure: { error: unknown } | null = null;
  /** The last event that the listener is done with. */
  #heard = 0;
  #progressed = Promise.withResolvers<void>();

  constructor(api: Api, id: string) {
    this.api = api;
    this.id = id;
  }

  get state(): SessionState {
    return stateOf(this.view);
  }

  /** Brings the view up to date, with nobody listening. */
  async readHistory(): Promise<void> {
    for (const event of await this.#eventsAfter(this.view.seq)) projectEvent(this.view, event);
    this.#heard = this.view.seq;
  }

  /** The session as it is now, which the listener may not have heard of yet. */
  async peek(): Promise<SessionView> {
    return viewOf(await this.#eventsAfter(0));
  }

  /** `onFailure` is for a caller that may not be waiting on the feed when it breaks. */
  follow(listener: (news: News) => Promise<void>, onFailure?: (error: unknown) => void): void {
    this.#following = this.#pump(listener).catch((error: unknown) => {
      if (this.#closing.signal.aborted) return;
      this.#failure = { error };
      this.#progressed.resolve();
      onFailure?.(error);
    });
  }

  /** Resolves once the listener has heard all that the command recorded. */
  async command(command: Command): Promise<ApplyResult | null> {
    const result = await this.api.sessions.command({ id: this.id, command });
    await this.catchUp();
    return result;
  }

  async catchUp(): Promise<void> {
    const latest = (await this.#eventsAfter(this.view.seq)).at(-1)?.seq ?? this.view.seq;
    await this.#until(() => this.#heard >= latest);
  }

  /** Waits for the run to end, or to need a person. */
  async settled(isBusy = () => this.state === 'running'): Promise<SessionState> {
    await this.#until(() => this.#heard === this.view.seq && !isBusy());
    await this.catchUp();
    return isBusy() ? this.settled(isBusy) : this.state;
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#following;
  }

  async #eventsAfter(after: number): Promise<TraceEvent[]> {
    for await (const update of await this.api.sessions.watch({ id: this.id, after })) {
      if (update.type === 'events') return update.events;
    }
    return [];
  }

  async #pump(listener: (news: News) => Promise<void>): Promise<void> {
    const { signal } = this.#closing;
    const updates = await this.api.sessions.watch({ id: this.id, after: this.view.seq }, { signal });
    for await (const update of updates) {
      if (update.type !== 'events') {
        await listener(update);
        continue;
      }
      for (const event of update.events) {
        projectEvent(this.view, event);
        await listener({ type: 'event', event });
        this.#heard = event.seq;
      }
      this.#progressed.resolve();
      this.#progressed = Promise.withResolvers();
    }
  }

  async #until(condition: () => boolean): Promise<void> {
    while (!condition()) {
      if (this.#failure) throw this.#failure.error;
      await this.#progressed.promise;
    }
  }
}
