import { type ChildProcess, spawn } from 'node:child_process';
import { CAISSON } from './scratch.ts';

export interface CliPlace {
  env: Record<string, string>;
  /** The folder that the command starts in. */
  project: string;
}

export interface CliOptions {
  /** Piped in and closed. With `open`, the pipe is left to the test; by default stdin is /dev/null. */
  input?: string | { open: true };
  env?: Record<string, string>;
  cwd?: string;
}

export interface CliResult {
  stdout: string;
  /** stdout as it was written, for output that is not text. */
  bytes: Buffer;
  stderr: string;
  code: number | null;
}

export interface RunningCli {
  child: ChildProcess;
  /** What has come so far. */
  stdout: () => string;
  stderr: () => string;
  ended: Promise<CliResult>;
}

/** Starts the built command line, as a shell would. */
export function startCli(place: CliPlace, args: string[], { input, env, cwd }: CliOptions = {}): RunningCli {
  const child = spawn(process.execPath, [CAISSON, ...args], {
    cwd: cwd ?? place.project,
    env: { ...place.env, ...env },
    stdio: [input === undefined ? 'ignore' : 'pipe', 'pipe', 'pipe'],
  });
  // The command may end without reading all of its input.
  child.stdin?.on('error', () => {});
  if (typeof input === 'string') child.stdin?.end(input);

  const [out, err]: [Buffer[], Buffer[]] = [[], []];
  child.stdout?.on('data', (chunk: Buffer) => out.push(chunk));
  child.stderr?.on('data', (chunk: Buffer) => err.push(chunk));
  const stdout = () => Buffer.concat(out).toString();
  const stderr = () => Buffer.concat(err).toString();
  const ended = new Promise<CliResult>((resolve, reject) => {
    child.on('error', reject);
    child.on('close', (code) =>
      resolve({ stdout: stdout(), bytes: Buffer.concat(out), stderr: stderr(), code }),
    );
  });
  return { child, stdout, stderr, ended };
}

export const runCli = (place: CliPlace, args: string[], options?: CliOptions): Promise<CliResult> =>
  startCli(place, args, options).ended;
