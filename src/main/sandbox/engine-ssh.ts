import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process';
import type { Socket } from 'node:net';
import { Duplex } from 'node:stream';
import { messageOf } from '../../shared/errors.ts';
import { quoteForShell } from '../../shared/shell.ts';

const KEPT_ERROR_CHARS = 500;
const OPTIONS = ['BatchMode=yes', 'ConnectTimeout=30', 'ServerAliveInterval=15'];

function sshArguments(host: string, { username, port, pathname }: URL): string[] {
  // The remote shell reads the command, so the path is quoted for it.
  const socket = quoteForShell(`unix://${decodeURIComponent(pathname)}`);
  return [
    '-T',
    ...OPTIONS.flatMap((option) => ['-o', option]),
    ...(username ? ['-l', decodeURIComponent(username)] : []),
    ...(port ? ['-p', port] : []),
    '--',
    host,
    'docker',
    ...(pathname.length > 1 ? ['--host', socket] : []),
    'system',
    'dial-stdio',
  ];
}

/** A connection to a remote engine through the system's ssh, which knows the user's keys, hosts and jumps. */
export class SshConnection extends Duplex {
  readonly #ssh: ChildProcessWithoutNullStreams;

  constructor(host: string, url: URL, env: NodeJS.ProcessEnv) {
    super({ allowHalfOpen: false });
    // Detached, or the Ctrl+C that stops a turn would cut the pipe too. It ends with its stdin.
    const detached = process.platform !== 'win32';
    const ssh = (this.#ssh = spawn('ssh', sshArguments(host, url), { env, detached, windowsHide: true }));
    let errors = '';
    ssh.stderr.on('data', (chunk: Buffer) => (errors = (errors + chunk.toString()).slice(-KEPT_ERROR_CHARS)));
    ssh.stdout.on('data', (chunk: Buffer) => this.push(chunk) || ssh.stdout.pause());
    // Why a write failed is told by the exit.
    ssh.stdin.on('error', () => {});
    ssh.on('error', (error) => this.destroy(new Error(`ssh could not be run: ${messageOf(error)}`)));
    ssh.on('close', (code) => {
      if (code === 0) this.push(null);
      else this.destroy(new Error(errors.trim() || 'ssh ended'));
    });
  }

  override _read(): void {
    this.#ssh.stdout.resume();
  }

  override _write(chunk: Buffer, _: BufferEncoding, done: () => void): void {
    this.#ssh.stdin.write(chunk, () => done());
  }

  override _final(done: () => void): void {
    this.#ssh.stdin.end(done);
  }

  override _destroy(error: Error | null, done: (error: Error | null) => void): void {
    this.#ssh.stdin.destroy();
    this.#ssh.kill();
    done(error);
  }

  // The rest is what an HTTP agent asks of a socket that it keeps for reuse, which saves a login a request.

  get #handles() {
    const { stdin, stdout, stderr } = this.#ssh;
    return [this.#ssh, ...([stdin, stdout, stderr] as unknown as Socket[])];
  }

  ref(): void {
    for (const handle of this.#handles) handle.ref();
  }

  unref(): void {
    for (const handle of this.#handles) handle.unref();
  }

  setKeepAlive(): this {
    return this;
  }

  setTimeout(): this {
    return this;
  }
}
