import { createReadStream, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ScriptFailure, say } from '../support/failure.ts';
import { run, TO_STDERR } from '../support/run.ts';
import { ensureDebianProgram } from './debian.ts';
import { callEngine } from './engine-api.ts';

const SUITE = 'trixie';
/** What resources/sandbox/Dockerfile starts from. */
export const BASE_IMAGE = `debian:${SUITE}-slim`;
const PULL_LIMIT_MS = 120_000;

const hasBaseImage = async (socket: string): Promise<boolean> =>
  (await callEngine(socket, `/images/${BASE_IMAGE}/json`)).ok;

async function pull(socket: string): Promise<boolean> {
  const call = { method: 'POST', limitMs: PULL_LIMIT_MS } as const;
  await callEngine(socket, `/images/create?fromImage=${BASE_IMAGE}`, call).catch(() => undefined);
  // A pull that fails midway still has status 200.
  return hasBaseImage(socket);
}

async function makeFromPackages(socket: string): Promise<void> {
  const mmdebstrap = await ensureDebianProgram('mmdebstrap');
  const folder = mkdtempSync(join(tmpdir(), 'caisson-base-'));
  try {
    const archive = join(folder, 'root.tar');
    // minbase is what the published image holds; smaller variants lack useradd.
    await run(mmdebstrap, ['--quiet', '--variant=minbase', SUITE, archive], TO_STDERR);
    const query = new URLSearchParams([
      ['fromSrc', '-'],
      ['repo', BASE_IMAGE],
      ['changes', 'ENV PATH=/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin'],
      ['changes', 'CMD ["bash"]'],
    ]);
    const call = { method: 'POST', body: createReadStream(archive) } as const;
    const answer = await callEngine(socket, `/images/create?${query.toString()}`, call);
    if (!(await hasBaseImage(socket)))
      throw new ScriptFailure(`Could not import ${BASE_IMAGE}: ${answer.text}`);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

export async function ensureBaseImage(socket: string): Promise<void> {
  if (await hasBaseImage(socket)) return;
  say(`Pulling ${BASE_IMAGE}.`);
  if (await pull(socket)) return;
  say(`${BASE_IMAGE} cannot be pulled. Making it from Debian's packages.`);
  await makeFromPackages(socket);
}
