import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { electronBinary, electronLaunch, hasDisplay } from '../../src/cli/electron.ts';
import { failureOf, say } from '../support/failure.ts';
import { ROOT } from '../support/paths.ts';
import { run, runNode, toolScript } from '../support/run.ts';

const PACKAGE = join(ROOT, 'node_modules/electron');
// Inside the package, so that a new install of it gets a new try.
const DOWNLOAD_FAILED = join(PACKAGE, '.download-failed');
const DOWNLOAD_LIMIT_MS = 180_000;
const PROBE_LIMIT_MS = 20_000;

export type Desktop = { open: (args: string[]) => Promise<void> } | { obstacle: string };

async function downloadOnce(): Promise<string | undefined> {
  if (existsSync(DOWNLOAD_FAILED)) return undefined;
  say('Downloading Electron.');
  const installer = toolScript('electron', 'install-electron');
  const failure = await failureOf(runNode([installer], { stdio: 'ignore', timeout: DOWNLOAD_LIMIT_MS }));
  if (failure) writeFileSync(DOWNLOAD_FAILED, failure);
  return electronBinary();
}

export async function findDesktop(): Promise<Desktop> {
  if (!hasDisplay()) return { obstacle: 'There is no display.' };
  const binary = electronBinary() ?? (await downloadOnce());
  if (!binary) return { obstacle: 'Electron could not be downloaded (to try again: npx install-electron).' };

  const { flags, env } = electronLaunch();
  const failure = await failureOf(
    run(binary, [...flags, '--version'], { env, stdio: ['ignore', 'ignore', 2], timeout: PROBE_LIMIT_MS }),
  );
  if (failure) return { obstacle: `Electron does not start here: ${failure}` };
  return { open: (args) => run(binary, [...flags, ROOT, ...args], { env }) };
}
