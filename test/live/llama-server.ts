import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { closeSync, openSync, readFileSync } from 'node:fs';
import { type AddressInfo, createServer } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

export const MODEL_NAME = 'live';
const LOAD_LIMIT_MS = 180_000;
// All that SmolLM2 was trained on.
const CONTEXT_TOKENS = 8192;
// A small model can repeat itself until its context is full.
const REPLY_TOKENS = 256;

interface Options {
  program: string;
  gguf: string;
  template: string | undefined;
  log: string;
}

async function freePort(): Promise<number> {
  const probe = createServer().listen(0, '127.0.0.1');
  await once(probe, 'listening');
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), 'close');
  return port;
}

const isHealthy = (origin: string): Promise<boolean> =>
  fetch(`${origin}/health`).then(
    (response) => response.ok,
    () => false,
  );

/** Serves the model on loopback until this process exits, and gives its OpenAI-compatible base URL. */
export async function startLlamaServer({ program, gguf, template, log }: Options): Promise<string> {
  const port = await freePort();
  const args = [
    ['--model', gguf, '--alias', MODEL_NAME, '--host', '127.0.0.1', '--port', port],
    ['--ctx-size', CONTEXT_TOKENS, '--predict', REPLY_TOKENS, '--parallel', 1, '--temp', 0, '--jinja'],
    template ? ['--chat-template-file', template] : [],
  ];
  const output = openSync(log, 'w');
  const server = spawn(program, args.flat().map(String), { stdio: ['ignore', output, output] });
  closeSync(output);
  server.unref();
  process.on('exit', () => server.kill('SIGKILL'));

  const origin = `http://127.0.0.1:${port}`;
  const deadline = Date.now() + LOAD_LIMIT_MS;
  while (!(await isHealthy(origin))) {
    if (server.exitCode !== null || server.signalCode !== null || Date.now() > deadline) {
      throw new Error(`llama-server did not start:\n${readFileSync(log, 'utf8').slice(-2000)}`);
    }
    await sleep(250);
  }
  return `${origin}/v1`;
}
