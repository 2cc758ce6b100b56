// Plain JavaScript, since this runs on the Node that is too old.
import { spawn } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isatty } from 'node:tty';
import { fileURLToPath } from 'node:url';

export const CHECKOUT_NODE_PREFIX = fileURLToPath(new URL('../.cache/node', import.meta.url));
export const CHECKOUT_NODE = join(
  CHECKOUT_NODE_PREFIX,
  process.platform === 'win32' ? 'node.exe' : 'bin/node',
);

export const hasCheckoutNode = () => existsSync(CHECKOUT_NODE);

/** Runs this same command on `node` and ends as it ends. No Node old enough to need this has `execve`. */
export function rerunOn(node) {
  const child = spawn(node, process.argv.slice(1), { stdio: 'inherit' });
  // A terminal sends Ctrl+C to the child as well, and a second one would mean "stop at once".
  const inTerminal = [0, 1, 2].some(isatty);
  process.on('SIGINT', () => inTerminal || child.kill('SIGINT'));
  for (const signal of ['SIGTERM', 'SIGHUP', 'SIGQUIT']) process.on(signal, () => child.kill(signal));

  child.on('error', (error) => {
    console.error(`Cannot run ${node}: ${error.message}`);
    process.exit(2);
  });
  child.on('exit', (code, signal) => {
    process.exitCode = code === null ? 1 : code;
    if (signal) process.removeAllListeners(signal).kill(process.pid, signal);
  });
}
