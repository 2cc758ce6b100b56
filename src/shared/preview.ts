import type { Api } from './contract.ts';
import { Problem } from './errors.ts';

/** The only kind of address that Caisson hands to a browser. */
export const isPreviewUrl = (url: string): boolean => /^http:\/\/[\da-f]{32}\.localhost:\d{1,5}\/$/.test(url);

/** Opens a preview of a sandbox's port, and gives its address. `after` is any event from before this call. */
export async function requestPreview(api: Api, id: string, port: number, after: number): Promise<string> {
  await api.sessions.command({ id, command: { type: 'preview', port } });
  for await (const update of await api.sessions.watch({ id, after })) {
    const events = update.type === 'events' ? update.events : [];
    const opened = events.findLast(({ type, data }) => type === 'preview.opened' && data.port === port);
    if (opened?.type === 'preview.opened' && isPreviewUrl(opened.data.url)) return opened.data.url;
    break;
  }
  throw new Problem('failed', `The preview of port ${port} has no address.`);
}
