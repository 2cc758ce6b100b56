import { readFile } from 'node:fs/promises';
import { extname, join } from 'node:path';

/** Inline styles are for xterm. No directive admits another origin, so nothing shown can send data out. */
export const CONTENT_SECURITY_POLICY = [
  "default-src 'none'",
  "script-src 'self'",
  "style-src 'self' 'unsafe-inline'",
  "img-src 'self' data:",
  "connect-src 'self'",
  "base-uri 'none'",
  "form-action 'none'",
  "frame-ancestors 'none'",
].join('; ');

const HEADERS = {
  'content-security-policy': CONTENT_SECURITY_POLICY,
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  'referrer-policy': 'no-referrer',
  'x-content-type-options': 'nosniff',
};

const MEDIA_TYPES = new Map([
  ['.html', 'text/html; charset=utf-8'],
  ['.js', 'text/javascript; charset=utf-8'],
  ['.css', 'text/css; charset=utf-8'],
  ['.svg', 'image/svg+xml'],
]);

/** The only shapes of path that the build makes. Nothing is decoded, so none can leave the folder. */
const BUILT_FILE = /^\/(index\.html|assets\/\w[\w.-]*)$/;

export interface Page {
  status: number;
  headers: Record<string, string>;
  body: Uint8Array<ArrayBuffer> | string;
}

export const refusal = (status: number, why: string): Page => ({
  status,
  headers: { ...HEADERS, 'content-type': 'text/plain; charset=utf-8' },
  body: why,
});

/** A file of the built page, for the browser and the desktop alike. */
export async function readPage(folder: string, path: string): Promise<Page> {
  const file = path === '/' ? '/index.html' : path;
  const mediaType = BUILT_FILE.test(file) && MEDIA_TYPES.get(extname(file));
  const body = mediaType && (await readFile(join(folder, file)).catch(() => null));
  if (!body) return refusal(404, 'Not found.');
  // An asset's name holds the hash of its content.
  const caching = file.startsWith('/assets/') ? 'max-age=31536000, immutable' : 'no-store';
  return { status: 200, headers: { ...HEADERS, 'content-type': mediaType, 'cache-control': caching }, body };
}
