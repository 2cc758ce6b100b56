import { expect, onTestFinished } from 'vitest';
import { openCaisson } from '../../src/main/api/caisson.ts';
import type { Command, Settings } from '../../src/shared/commands.ts';
import type { Api } from '../../src/shared/contract.ts';
import { projectEvent } from '../../src/shared/project-event.ts';
import { emptyView, type SessionView, stateOf } from '../../src/shared/session-view.ts';
import { type Files, makeScratch, ROOT } from './scratch.ts';
import { bash } from './script.ts';
import { startStrictProviders, STRICT_MODELS } from './strict-providers/index.ts';

type Script = Parameters<typeof startStrictProviders>[0];
type Presence = Parameters<typeof openCaisson>[0]['presence'];

/** A project, a data folder and a scripted model, all removed after the test. */
export async function setUp(script: Script = [], files: Files = { 'README.md': 'A project.\n' }) {
  const scratch = makeScratch(files);
  const model = await startStrictProviders(script);
  onTestFinished(async () => {
    await model.close();
    await scratch.remove();
    expect(model.rejections).toEqual([]);
  });
  /** No test looks a real name up: those under `.test` lead to this machine, and the rest nowhere. */
  const lookedUp: string[] = [];
  const resolve = async (name: string) => {
    lookedUp.push(name);
    if (name === 'twice.test') return ['127.0.0.1', '127.0.0.2'];
    if (name.endsWith('.test')) return ['127.0.0.1'];
    throw Object.assign(new Error('No such name'), { code: 'ENOTFOUND' });
  };
  const env: Record<string, string> = {
    ...scratch.env,
    ...model.env,
    CAISSON_MODEL: STRICT_MODELS.compatible,
  };

  /** Caisson in this process, on the real engine. */
  function open(presence: Presence = 'none') {
    const caisson = openCaisson({ root: ROOT, presence, env, resolve });
    let closing: Promise<void> | undefined;
    const close = () => (closing ??= caisson.close());
    onTestFinished(close);
    const { api } = caisson;

    function attach(id: string) {
      const command = (given: Command) => api.sessions.command({ id, command: given });
      async function until(condition: (view: SessionView) => unknown): Promise<SessionView> {
        const view = emptyView();
        for await (const update of await api.sessions.watch({ id })) {
          if (update.type !== 'events') continue;
          for (const event of update.events) projectEvent(view, event);
          if (condition(view)) break;
        }
        return view;
      }
      const settled = () => until((view) => stateOf(view) !== 'running');
      /** Gives a command, and waits for the run to end or to need a person. */
      const run = async (given: Command) => {
        await command(given);
        return settled();
      };
      return {
        id,
        api,
        close,
        command,
        until,
        settled,
        run,
        send: (text = 'Do it.', options: object = {}) => run({ type: 'send', text, ...options }),
        review: () => api.review.get({ id }),
        apply: (options: object = {}) => command({ type: 'apply', ...options }),
      };
    }
    const create = async (settings: Partial<Parameters<Api['sessions']['create']>[0]> = {}) =>
      attach(await api.sessions.create({ project: scratch.project, ...settings }));
    return { api, close, attach, create };
  }

  return {
    ...scratch,
    env,
    model,
    lookedUp,
    open,
    session: (settings?: Settings) => open().create(settings),
  };
}

export const responsesOf = (view: SessionView): string[] => view.steps.map(({ response }) => response);

export const filesOf = (files: { path: string; change: string }[] = []): string[] =>
  files.map(({ path, change }) => `${change} ${path}`);

/** A session whose agent has run these commands, one a step. */
export async function afterCommands(commands: string[], files?: Files, prepare?: (project: string) => void) {
  const world = await setUp(
    commands.map((command) => bash(command)),
    files,
  );
  prepare?.(world.project);
  const session = await world.session();
  const view = await session.send();
  expect(view.turn?.ending).toEqual({ status: 'done' });
  return { ...world, ...session, view, responses: responsesOf(view) };
}

/** All that a step printed, as recorded. */
export async function outputOf(api: Api, id: string, n: number): Promise<Buffer> {
  const pages: Buffer[] = [];
  for (let page = { next: 0, done: false, base64: '' }; !page.done;) {
    page = await api.steps.output({ id, n, from: page.next, follow: false });
    pages.push(Buffer.from(page.base64, 'base64'));
  }
  return Buffer.concat(pages);
}
