import { type ClientHttp2Session, type ClientHttp2Stream, connect } from 'node:http2';
import * as z from 'zod';
import { messageOf, Problem } from '../../shared/errors.ts';
import { bytesFrame, FrameReader, messageFrame } from '../../shared/frames.ts';
import {
  CONTENT_CHUNK_BYTES,
  type GuestRequest,
  PIPE_SETTINGS,
  PIPE_WINDOW_BYTES,
} from '../../shared/guest-protocol.ts';
import type { Container } from './container.ts';

/** The guest is gone, and what it was doing has no known outcome. */
export class SandboxLost extends Problem {
  constructor(cause: string) {
    super('failed', `The sandbox ended: ${cause}`);
  }
}

/** The guest could not do what was asked, such as read a missing file. */
export class GuestFailure extends Error {
  readonly code: string | null;

  constructor(code: string | null, message: string) {
    super(message);
    this.code = code;
  }
}

const answerSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('done'), result: z.unknown() }),
  z.object({
    type: z.literal('error'),
    code: z.string().max(40).nullable(),
    message: z.string().max(10_000),
  }),
]);

/** A handler that throws ends the sandbox: it has either been lied to, or cannot record. */
export interface Handlers {
  onBytes?(bytes: Uint8Array): void;
  onMessage?(message: unknown): void;
}

export interface Call<Result> {
  send(message: unknown): void;
  sendBytes(bytes: Uint8Array): void;
  /** Resolves when there is room to send more; rejects if the call fails first. */
  drained(): Promise<unknown>;
  /** Says that nothing more will be sent. */
  end(): Promise<Result>;
  result: Promise<Result>;
}

/** The one stream between host and guest, carrying many calls at once. */
export class Pipe {
  lost: SandboxLost | null = null;
  readonly #session: ClientHttp2Session;
  readonly #container: Container;
  readonly #pending = new Set<(error: Error) => void>();

  constructor(container: Container) {
    this.#container = container;
    this.#session = connect('http://guest', {
      createConnection: () => container.pipe,
      settings: { ...PIPE_SETTINGS, enablePush: false },
      maxSessionMemory: 256,
    });
    this.#session.once('connect', () => this.#session.destroyed || this.#session.setLocalWindowSize(16 * PIPE_WINDOW_BYTES));
    this.#session.on('error', (error) => this.close(`its guest broke the protocol (${messageOf(error)})`));
    for (const source of [container.pipe, this.#session]) source.on('close', () => this.#died());
  }

  #died(): void {
    const words = this.#container.lastWords();
    this.close(words ? `its guest failed: ${words}` : 'its container was stopped, or the engine went away');
  }

  close(cause: string): void {
    if (this.lost) return;
    this.lost = new SandboxLost(cause);
    for (const reject of this.#pending) reject(this.lost);
    // The session follows its stream. Destroyed first, it can write after its own shutdown, and Node asserts.
    this.#container.pipe.destroy();
  }

  call<Result>(request: GuestRequest, schema: z.ZodType<Result>, handlers: Handlers = {}): Call<Result> {
    if (this.lost) throw this.lost;
    const opening = messageFrame(request);
    const { promise: result, resolve, reject } = Promise.withResolvers<Result>();
    const stream = this.#session.request({ ':method': 'POST', ':path': '/' });
    const reader = new FrameReader();
    const settled = () => {
      this.#pending.delete(reject);
      stream.end();
    };
    this.#pending.add(reject);
    result.then(settled, settled);

    let answered = false;
    const onMessage = (message: unknown) => {
      const answer = answerSchema.parse(message);
      answered = true;
      if (answer.type === 'done') resolve(schema.parse(answer.result));
      else reject(new GuestFailure(answer.code, answer.message));
    };
    stream.on('data', (chunk: Buffer) => {
      try {
        for (const frame of reader.read(chunk)) {
          if (answered) throw new Error('more came after the answer');
          if ('message' in frame) (handlers.onMessage ?? onMessage)(frame.message);
          else if (handlers.onBytes) handlers.onBytes(frame.bytes);
          else throw new Error('bytes came that were not asked for');
        }
      } catch (error) {
        const reason = error instanceof z.ZodError ? 'a malformed message' : messageOf(error);
        this.close(`what its guest sent could not be taken in (${reason})`);
      }
    });
    stream.on('error', () => {});
    for (const ending of ['end', 'close']) stream.on(ending, () => answered || this.#died());
    stream.write(opening);
    return callOn(stream, result);
  }
}

function callOn<Result>(stream: ClientHttp2Stream, result: Promise<Result>): Call<Result> {
  const write = (frame: Uint8Array) => stream.writable && stream.write(frame);
  return {
    result,
    send: (message) => void write(messageFrame(message)),
    sendBytes(bytes) {
      for (let at = 0; at < bytes.length; at += CONTENT_CHUNK_BYTES) {
        write(bytesFrame(bytes.subarray(at, at + CONTENT_CHUNK_BYTES)));
      }
    },
    async drained() {
      if (!stream.writable) await result;
      if (stream.writableLength < PIPE_WINDOW_BYTES) return;
      await Promise.race([new Promise((resolve) => stream.once('drain', resolve)), result]);
    },
    end() {
      stream.end();
      return result;
    },
  };
}
