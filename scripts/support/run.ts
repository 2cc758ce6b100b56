import { spawn, type SpawnOptions } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { isatty } from 'node:tty';
import { exitCodeFor, ScriptFailure, STOP_SIGNALS } from './failure.ts';
import { ROOT } from './paths.ts';

/** For set-up commands, whose output is progress and not a result. */
export const TO_STDERR: SpawnOptions = { stdio: ['ignore', 2, 2] };

/** Runs a command to its end, passes on signals, and throws unless it exits with 0. */
export function run(command: string, args: string[], options: SpawnOptions = {}): Promise<void> {
  const name = basename(command === process.execPath ? (args[0] ?? command) : command);
  const child = spawn(command, args, { stdio: 'inherit', killSignal: 'SIGKILL', ...options });

  let stoppedBy: NodeJS.Signals | undefined;
  const passOn = (signal: NodeJS.Signals): void => {
    stoppedBy = signal;
    const terminalSentIt = signal === 'SIGINT' && [0, 1, 2].some(isatty);
    if (!terminalSentIt) child.kill(signal);
  };
  for (const signal of STOP_SIGNALS) process.on(signal, passOn);

  return new Promise<void>((resolve, reject) => {
    child.on('error', (error) => reject(new ScriptFailure(`Cannot run ${name}: ${error.message}`)));
    child.on('exit', (code, ownSignal) => {
      const signal = stoppedBy ?? ownSignal;
      if (signal) reject(new ScriptFailure(`${name} was ended by ${signal}.`, exitCodeFor(signal)));
      else if (code) reject(new ScriptFailure(`${name} failed with exit code ${code}.`, code));
      else resolve();
    });
  }).finally(() => {
    for (const signal of STOP_SIGNALS) process.off(signal, passOn);
  });
}

export const runNode = (args: string[], options?: SpawnOptions): Promise<void> =>
  run(process.execPath, args, options);

/** The script behind a package's command. Unlike the links in node_modules/.bin, it can be spawned on Windows. */
export function toolScript(packageName: string, command = packageName): string {
  const folder = join(ROOT, 'node_modules', packageName);
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8')) as {
    bin: Record<string, string>;
  };
  const script = bin[command];
  if (!script) throw new ScriptFailure(`The package ${packageName} has no command ${command}.`);
  return join(folder, script);
}
