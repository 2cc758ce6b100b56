import { spawn } from 'node:child_process';
import { closeSync, mkdirSync, openSync, readFileSync, rmSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { ScriptFailure, say } from '../support/failure.ts';
import { engineAnswers } from './engine-api.ts';

const START_LIMIT_MS = 60_000;
const POLL_MS = 100;
const LOG_LINES_SHOWN = 5;
// Sandboxes have no network, so the host's interfaces and firewall are left alone.
const NO_NETWORKING = ['--bridge=none', '--iptables=false', '--ip-forward=false', '--ip-masq=false'];

export interface PrivateEngine {
  socket: string;
  pidFile: string;
  execRoot: string;
  dataRoot: string;
  log: string;
}

export function privateEngine(): PrivateEngine {
  const chosen = process.env.CAISSON_ENGINE_DIR;
  const runtime = chosen ? resolve(chosen) : '/run/caisson-engine';
  const state = chosen ? resolve(chosen) : '/var/lib/caisson-engine';
  return {
    socket: join(runtime, 'docker.sock'),
    pidFile: join(runtime, 'docker.pid'),
    execRoot: join(runtime, 'exec'),
    dataRoot: join(state, 'data'),
    log: join(state, 'dockerd.log'),
  };
}

/** Reads the command line too, since a dead engine's process id may be another program's by now. */
function isRunning({ pidFile }: PrivateEngine): boolean {
  try {
    const pid = readFileSync(pidFile, 'utf8').trim();
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8').includes(pidFile);
  } catch {
    return false;
  }
}

function launch(dockerd: string, engine: PrivateEngine): { hasEnded: () => boolean } {
  const leftovers = [engine.socket, engine.pidFile, join(engine.execRoot, 'containerd/containerd.pid')];
  for (const file of leftovers) rmSync(file, { force: true });
  for (const folder of [engine.execRoot, engine.dataRoot]) mkdirSync(folder, { recursive: true });

  const log = openSync(engine.log, 'w');
  const args = [
    `--host=unix://${engine.socket}`,
    `--pidfile=${engine.pidFile}`,
    `--exec-root=${engine.execRoot}`,
    `--data-root=${engine.dataRoot}`,
    ...NO_NETWORKING,
  ];
  const child = spawn(dockerd, args, { cwd: '/', detached: true, stdio: ['ignore', log, log] });
  child.unref();
  closeSync(log);
  return { hasEnded: () => child.exitCode !== null || child.signalCode !== null };
}

/** Starts an engine that outlives this script, or waits for the one that is already starting. */
export async function startPrivateEngine(dockerd: string, engine: PrivateEngine): Promise<void> {
  say(`Starting a private Docker engine at ${engine.socket}.`);
  const launched = isRunning(engine) ? undefined : launch(dockerd, engine);
  const deadline = Date.now() + START_LIMIT_MS;
  while (!(await engineAnswers(engine.socket))) {
    const gone = (launched?.hasEnded() ?? true) && !isRunning(engine);
    if (gone || Date.now() > deadline) {
      const lastLines = readFileSync(engine.log, 'utf8').trimEnd().split('\n').slice(-LOG_LINES_SHOWN);
      throw new ScriptFailure([`The engine did not start. From ${engine.log}:`, ...lastLines].join('\n'));
    }
    await sleep(POLL_MS);
  }
}
