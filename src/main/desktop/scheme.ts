import { protocol } from 'electron';
import { DESKTOP_SCHEME } from '../../shared/doors.ts';
import { readPage, refusal } from '../web/pages.ts';

export const PAGE_URL = `${DESKTOP_SCHEME}://app/`;

export const isOwnPage = (url: string): boolean => url.startsWith(PAGE_URL);

/** Electron takes this only before it is ready. */
export function declareScheme(): void {
  protocol.registerSchemesAsPrivileged([
    { scheme: DESKTOP_SCHEME, privileges: { standard: true, secure: true } },
  ]);
}

export function servePages(folder: string): void {
  protocol.handle(DESKTOP_SCHEME, async ({ url }) => {
    const { body, ...head } = isOwnPage(url)
      ? await readPage(folder, new URL(url).pathname)
      : refusal(404, 'Not found.');
    return new Response(body, head);
  });
}
