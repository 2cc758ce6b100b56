// Many channels over one byte stream. A frame is: kind (u8), channel (u32), length (u32), body.
// node:http2 could do this too, but over a JavaScript stream a peer can trip an assertion in Node.

export type Frame = { message: unknown } | { bytes: Uint8Array } | { end: true };

/** Bounds what a peer can make us hold. Longer lists and contents go as several frames. */
export const MAX_FRAME_BYTES = 4 * 1024 * 1024;

/** A channel is congested when this much is sent but not yet dealt with. */
const WINDOW_BYTES = 1024 * 1024;
const ACKNOWLEDGE_FROM_BYTES = WINDOW_BYTES / 4;

const HEADER_BYTES = 9;
/** An acknowledgement has no body: its length says how many bytes were dealt with. */
const KIND = { message: 0, bytes: 1, end: 2, acknowledge: 3 };

const encoder = new TextEncoder();
const decoder = new TextDecoder();

interface Flow {
  inFlight: number;
  unacknowledged: number;
  waiting: (() => void)[];
}

/** Call `dealtWith` once the frame no longer takes up memory; until then it counts against the sender. */
export type Deliver = (channel: number, frame: Frame, dealtWith: () => void) => void;

export class Multiplexer {
  readonly #write: (bytes: Uint8Array) => void;
  readonly #deliver: Deliver;
  readonly #flows = new Map<number, Flow>();
  #target = new Uint8Array(HEADER_BYTES);
  #filled = 0;
  /** Of the body being filled; null while a header is. */
  #header: { kind: number; channel: number } | null = null;

  constructor(write: (bytes: Uint8Array) => void, deliver: Deliver) {
    this.#write = write;
    this.#deliver = deliver;
  }

  open(channel: number): void {
    this.#flows.set(channel, { inFlight: 0, unacknowledged: 0, waiting: [] });
  }

  /** Frees whoever waits on the channel. Nothing more is sent on it. */
  close(channel: number): void {
    for (const wake of this.#flows.get(channel)?.waiting ?? []) wake();
    this.#flows.delete(channel);
  }

  /** Bytes are copied, so the caller may use its buffer again. */
  send(channel: number, frame: Frame): void {
    const flow = this.#flows.get(channel);
    if (!flow) return;
    if ('end' in frame) return this.#emit(KIND.end, channel, 0);
    const body = 'bytes' in frame ? frame.bytes : encoder.encode(JSON.stringify(frame.message));
    if (body.length > MAX_FRAME_BYTES) throw new Error(`A frame of ${body.length} bytes is too long`);
    flow.inFlight += body.length;
    return this.#emit('bytes' in frame ? KIND.bytes : KIND.message, channel, body.length, body);
  }

  #emit(kind: number, channel: number, length: number, body?: Uint8Array): void {
    const frame = new Uint8Array(HEADER_BYTES + (body?.length ?? 0));
    const header = new DataView(frame.buffer);
    header.setUint8(0, kind);
    header.setUint32(1, channel);
    header.setUint32(5, length);
    if (body) frame.set(body, HEADER_BYTES);
    this.#write(frame);
  }

  isCongested(channel: number): boolean {
    return (this.#flows.get(channel)?.inFlight ?? 0) >= WINDOW_BYTES;
  }

  async drained(channel: number): Promise<void> {
    if (this.isCongested(channel))
      await new Promise<void>((wake) => this.#flows.get(channel)?.waiting.push(wake));
  }

  /** Throws on an unknown kind, a frame that is too long, or bad JSON. The stream is of no use after that. */
  receive(chunk: Uint8Array): void {
    for (let offset = 0; ;) {
      const piece = chunk.subarray(offset, offset + this.#target.length - this.#filled);
      this.#target.set(piece, this.#filled);
      this.#filled += piece.length;
      offset += piece.length;
      if (this.#filled < this.#target.length) return;

      const [whole, header] = [this.#target, this.#header];
      [this.#target, this.#filled, this.#header] = [new Uint8Array(HEADER_BYTES), 0, null];
      if (header) this.#onBody(header.kind, header.channel, whole);
      else this.#onHeader(new DataView(whole.buffer));
    }
  }

  #onHeader(header: DataView): void {
    const [kind, channel, length] = [header.getUint8(0), header.getUint32(1), header.getUint32(5)];
    const flow = this.#flows.get(channel);
    if (kind > KIND.acknowledge) throw new Error(`Unknown frame kind ${kind}`);
    if (kind === KIND.end) this.#deliver(channel, { end: true }, () => {});
    else if (kind !== KIND.acknowledge) {
      if (length > MAX_FRAME_BYTES) throw new Error(`A frame of ${length} bytes is too long`);
      [this.#target, this.#header] = [new Uint8Array(length), { kind, channel }];
    } else if (flow) {
      flow.inFlight -= length;
      if (!this.isCongested(channel)) for (const wake of flow.waiting.splice(0)) wake();
    }
  }

  #onBody(kind: number, channel: number, body: Uint8Array): void {
    const frame =
      kind === KIND.bytes ? { bytes: body } : { message: JSON.parse(decoder.decode(body)) as unknown };
    this.#deliver(channel, frame, () => {
      const flow = this.#flows.get(channel);
      if (!flow || (flow.unacknowledged += body.length) < ACKNOWLEDGE_FROM_BYTES) return;
      this.#emit(KIND.acknowledge, channel, flow.unacknowledged);
      flow.unacknowledged = 0;
    });
  }
}

interface Corkable {
  writableCorked: number;
  cork(): void;
  uncork(): void;
  write(bytes: Uint8Array): unknown;
}

/** Sends the frames of one turn of the event loop in one write, since each write wakes three processes. */
export const gathered =
  (stream: Corkable, later: (flush: () => void) => void) =>
  (bytes: Uint8Array): void => {
    if (!stream.writableCorked) {
      stream.cork();
      later(() => stream.uncork());
    }
    stream.write(bytes);
  };
