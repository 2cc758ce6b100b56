import { once } from 'node:events';
import type { ServerHttp2Stream } from 'node:http2';
import { bytesFrame, type Frame, FrameReader, messageFrame } from '../shared/frames.ts';

/** The guest's end of one request. */
export class Channel {
  readonly frames: AsyncGenerator<Frame, void>;
  readonly #stream: ServerHttp2Stream;

  constructor(stream: ServerHttp2Stream) {
    this.#stream = stream;
    this.frames = this.#read();
    // A stream that the host gave up on ends like any other.
    stream.on('error', () => {});
    stream.respond({ ':status': 200 }, { sendDate: false } as object);
  }

  async *#read(): AsyncGenerator<Frame, void> {
    const reader = new FrameReader();
    for await (const chunk of this.#stream.iterator({ destroyOnReturn: false }))
      yield* reader.read(chunk as Buffer);
  }

  get congested(): boolean {
    return this.#stream.writableNeedDrain;
  }

  send(message: unknown): void {
    this.#stream.write(messageFrame(message));
  }

  sendBytes(bytes: Uint8Array): void {
    this.#stream.write(bytesFrame(bytes));
  }

  async drained(): Promise<void> {
    if (this.congested) await once(this.#stream, 'drain');
  }

  end(message: unknown): void {
    this.#stream.end(messageFrame(message));
  }

  async remainingBytes(): Promise<Buffer> {
    const chunks: Uint8Array[] = [];
    for await (const frame of this.frames) if ('bytes' in frame) chunks.push(frame.bytes);
    return Buffer.concat(chunks);
  }
}
