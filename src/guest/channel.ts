import type { Frame, Multiplexer } from '../shared/multiplexer.ts';

type Incoming = Exclude<Frame, { end: true }>;

/** The guest's end of one request. */
export class Channel {
  /** What the host sends after the request, until it ends its side or the request is answered. */
  readonly frames = this.#read();
  readonly #pipe: Multiplexer;
  readonly #id: number;
  readonly #arrived: [Frame, dealtWith: () => void][] = [];
  #wake = () => {};

  constructor(pipe: Multiplexer, id: number) {
    this.#pipe = pipe;
    this.#id = id;
    pipe.open(id);
  }

  push(frame: Frame, dealtWith: () => void): void {
    this.#arrived.push([frame, dealtWith]);
    this.#wake();
  }

  async *#read(): AsyncGenerator<Incoming, void> {
    while (true) {
      if (this.#arrived.length === 0) await new Promise<void>((resolve) => (this.#wake = resolve));
      for (const [frame, dealtWith] of this.#arrived.splice(0)) {
        if ('end' in frame) return;
        dealtWith();
        yield frame;
      }
    }
  }

  get congested(): boolean {
    return this.#pipe.isCongested(this.#id);
  }

  send(message: unknown): void {
    this.#pipe.send(this.#id, { message });
  }

  sendBytes(bytes: Uint8Array): void {
    this.#pipe.send(this.#id, { bytes });
  }

  drained(): Promise<void> {
    return this.#pipe.drained(this.#id);
  }

  close(): void {
    this.push({ end: true }, () => {});
    this.#pipe.close(this.#id);
  }

  async remainingBytes(): Promise<Buffer> {
    const chunks: Uint8Array[] = [];
    for await (const frame of this.frames) if ('bytes' in frame) chunks.push(frame.bytes);
    return Buffer.concat(chunks);
  }
}
