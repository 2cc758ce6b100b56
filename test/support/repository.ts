import { execFileSync } from 'node:child_process';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { commitAll } from './scratch.ts';
import { startSite } from './site.ts';

/** Commits a folder and serves it for cloning, over git's plain-file protocol. */
export async function serveRepository(folder: string) {
  commitAll(folder);
  execFileSync('git', ['update-server-info'], { cwd: folder });
  const site = await startSite(({ url = '' }, response) => {
    void readFile(join(folder, '.git', new URL(url, 'http://site').pathname)).then(
      (bytes) => response.end(bytes),
      () => response.writeHead(404).end(),
    );
  });
  return { ...site, url: `http://${site.rule}/` };
}
