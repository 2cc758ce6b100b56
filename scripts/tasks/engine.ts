import { ensureBundles } from '../setup/bundles.ts';
import { ensureSandbox } from '../setup/engine.ts';

export async function engineTask(): Promise<void> {
  await ensureBundles();
  console.log(`DOCKER_HOST=${await ensureSandbox()}`);
}
