import type { SessionSummary } from '../../shared/contract.ts';
import { Problem } from '../../shared/errors.ts';
import { agentOf, type SessionView, stateOf } from '../../shared/session-view.ts';
import type { Database } from './database.ts';

const SUMMARY = `SELECT id AS sessionId, project, title, state, model, demo, steps, cost,
  created_at AS createdAt, updated_at AS updatedAt FROM sessions WHERE state != 'new'`;

/** One row a session, so that sessions can be listed without reading their events. */
export class SessionIndex {
  readonly #database: Database;

  constructor(database: Database) {
    this.#database = database;
  }

  /** `busy`: its owner is in the middle of something, which needs mending if that owner dies. */
  save(id: string, view: SessionView, busy: boolean, now: number): void {
    this.#database
      .prepare(
        `INSERT INTO sessions VALUES (@id, @now, @now, @project, @title, @state, @model, @demo, @steps, @cost, @busy)
         ON CONFLICT DO UPDATE SET updated_at = @now, project = @project, title = @title, state = @state,
           model = @model, demo = @demo, steps = @steps, cost = @cost, busy = @busy`,
      )
      .run({
        id,
        now,
        project: view.project,
        title: view.title,
        state: stateOf(view),
        model: agentOf(view).config?.model ?? '',
        demo: Number(view.demo),
        steps: view.steps.length,
        cost: view.spend.unpriced ? null : view.spend.cost,
        busy: Number(busy),
      });
  }

  list(project?: string, most = -1): SessionSummary[] {
    const filter = project === undefined ? '' : 'AND project = @project';
    return this.#database
      .prepare<object, SessionSummary>(`${SUMMARY} ${filter} ORDER BY updated_at DESC LIMIT @most`)
      .all({ project, most })
      .map((row) => ({ ...row, demo: Boolean(row.demo) }));
  }

  has(id: string): boolean {
    return this.#database.prepare('SELECT 1 FROM sessions WHERE id = ?').get(id) !== undefined;
  }

  busy(): string[] {
    return this.#database.prepare<[], string>('SELECT id FROM sessions WHERE busy').pluck().all();
  }

  isBusy(id: string): boolean {
    return this.#database.prepare('SELECT busy FROM sessions WHERE id = ?').pluck().get(id) === 1;
  }

  find(given: string, project?: string): string {
    if (given === 'last') {
      const last = this.list(project, 1)[0] ?? this.list(undefined, 1)[0];
      if (!last) throw new Problem('usage', 'There are no sessions yet.');
      return last.sessionId;
    }
    const [id, another] = this.#database
      .prepare<object, string>("SELECT id FROM sessions WHERE id >= @start AND id < @start || '~' LIMIT 2")
      .pluck()
      .all({ start: given.toLowerCase() });
    if (!id || !given)
      throw new Problem('usage', `There is no session "${given}". \`caisson sessions\` lists them.`);
    if (another) throw new Problem('usage', `Several sessions start with "${given}". Give more of the id.`);
    return id;
  }
}
