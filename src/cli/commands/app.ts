import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { ROOT } from '../engine.ts';
import { EXIT, type ExitCode } from '../exit.ts';
import { interrupted, onInterruption } from '../interruption.ts';
import { stderr } from '../output.ts';

const hasDisplay = (): boolean =>
  process.platform !== 'linux' || Boolean(process.env.DISPLAY || process.env.WAYLAND_DISPLAY);

/** Importing `electron` would give the same path, but downloads the binary when it is missing. */
function electronBinary(): string | undefined {
  try {
    const folder = dirname(createRequire(import.meta.url).resolve('electron/package.json'));
    const binary = join(folder, 'dist', readFileSync(join(folder, 'path.txt'), 'utf8'));
    return existsSync(binary) ? binary : undefined;
  } catch {
    return undefined;
  }
}

async function runDesktop(binary: string): Promise<ExitCode> {
  // Chromium refuses to start as root with its sandbox on.
  const flags = process.getuid?.() === 0 ? ['--no-sandbox'] : [];
  // Editors built on Electron leave ELECTRON_RUN_AS_NODE set in their terminals.
  const env = { ...process.env, ELECTRON_RUN_AS_NODE: undefined, NODE_OPTIONS: undefined };
  const desktop = spawn(binary, [...flags, ROOT], { env, stdio: 'inherit' });
  onInterruption(() => desktop.kill());
  await once(desktop, 'exit');
  if (desktop.exitCode === 0) return EXIT.done;
  if (interrupted.aborted) return EXIT.interrupted;
  stderr.print('The desktop app failed. `caisson serve` gives the same app in a browser.');
  return EXIT.failed;
}

export async function openApp(): Promise<ExitCode> {
  const binary = hasDisplay() ? electronBinary() : undefined;
  if (binary) return runDesktop(binary);
  const obstacle = hasDisplay()
    ? 'Electron is not installed (npx install-electron).'
    : 'There is no display.';
  stderr.print(`${obstacle} Serving the app for a browser instead.`);
  await (await import('./serve.ts')).serveApp({});
  return EXIT.done;
}
