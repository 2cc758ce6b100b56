import { type FolderOption, projectOf, withApi, withSession } from '../engine.ts';
import { Feed } from '../feed.ts';
import { stderr, stdout } from '../output.ts';
import { sessionLines } from '../present/session.ts';

export const sessions = (options: FolderOption & { json?: true }): Promise<void> =>
  withApi(async (api) => {
    const found = await api.sessions.list({ project: options.dir && projectOf(options) });
    if (options.json) stdout.printJson(found, 2);
    else if (found.length > 0) stdout.print(sessionLines(found, stdout.paint).join('\n'));
    else stderr.print('There are no sessions yet. Start one with `caisson agent`, or try `caisson demo`.');
  });

export const stop = (given: string, options: FolderOption): Promise<void> =>
  withSession(given, options, async (api, id) => {
    const feed = new Feed(api, id);
    await feed.readHistory();
    if (feed.view.turn?.ending !== null) return stdout.print(`Session ${id} is not running.`);
    await api.sessions.command({ id, command: { type: 'stop' } });
    return stdout.print(`Stopped session ${id}.`);
  });
