import type { Settings } from '../../shared/commands.ts';
import type { Api } from '../../shared/contract.ts';
import { Feed } from '../feed.ts';

export const createSession = async (api: Api, project: string, settings: Settings): Promise<Feed> =>
  new Feed(api, await api.sessions.create({ project, ...settings }));

/** What happened before is read but not told again; what `settings` change is. */
export async function resumeSession(
  api: Api,
  project: string,
  given: string,
  settings: Settings,
): Promise<Feed> {
  const feed = new Feed(api, await api.sessions.find({ id: given, project }));
  await feed.readHistory();
  if (Object.values(settings).some((value) => value !== undefined))
    await api.sessions.command({ id: feed.id, command: { type: 'configure', ...settings } });
  return feed;
}
