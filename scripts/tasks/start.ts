import { ensureBundles } from '../setup/bundles.ts';
import { findDesktop } from '../setup/electron.ts';
import { ensureSandbox } from '../setup/engine.ts';
import { failureOf, say } from '../support/failure.ts';
import { CAISSON } from '../support/paths.ts';
import { runNode } from '../support/run.ts';

export async function startTask(args: string[]): Promise<void> {
  await ensureBundles();
  const noSandbox = await failureOf(ensureSandbox());
  if (noSandbox) say(`${noSandbox}\nOpening the app all the same. It runs nothing until it has a sandbox.`);

  const desktop = await findDesktop();
  if ('open' in desktop) return desktop.open(args);
  say(`${desktop.obstacle} Serving the app for a browser instead.`);
  return runNode([CAISSON, 'serve', ...args]);
}
