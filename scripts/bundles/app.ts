import { ROOT } from '../support/paths.ts';

/** Electron's main and preload bundles, and the page. */
export async function buildApp(): Promise<void> {
  const { build } = await import('electron-vite');
  await build({ root: ROOT, logLevel: 'warn' });
}
