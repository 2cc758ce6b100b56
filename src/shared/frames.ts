/** What crosses a stream of the pipe: a JSON message, or raw bytes. */
export type Frame = { message: unknown } | { bytes: Uint8Array };

/** Bounds what a peer can make us hold. Longer lists and contents go as several frames. */
export const MAX_FRAME_BYTES = 4 * 1024 * 1024;

const HEADER_BYTES = 5;
const MESSAGE = 0;
const BYTES = 1;

const encoder = new TextEncoder();
const decoder = new TextDecoder();

function frame(kind: number, body: Uint8Array): Uint8Array {
  if (body.length > MAX_FRAME_BYTES) throw new Error(`A frame of ${body.length} bytes is too long`);
  const framed = new Uint8Array(HEADER_BYTES + body.length);
  framed[0] = kind;
  new DataView(framed.buffer).setUint32(1, body.length);
  framed.set(body, HEADER_BYTES);
  return framed;
}

export const messageFrame = (message: unknown): Uint8Array =>
  frame(MESSAGE, encoder.encode(JSON.stringify(message)));
export const bytesFrame = (bytes: Uint8Array): Uint8Array => frame(BYTES, bytes);

/** Cuts a byte stream back into frames. Throws on an unknown kind, a frame that is too long, or bad JSON. */
export class FrameReader {
  #target = new Uint8Array(HEADER_BYTES);
  #filled = 0;
  /** The kind of the body being filled; null while a header is. */
  #kind: number | null = null;

  *read(chunk: Uint8Array): Generator<Frame> {
    let offset = 0;
    while (true) {
      const piece = chunk.subarray(offset, offset + this.#target.length - this.#filled);
      this.#target.set(piece, this.#filled);
      this.#filled += piece.length;
      offset += piece.length;
      if (this.#filled < this.#target.length) return;

      const [whole, kind] = [this.#target, this.#kind];
      this.#filled = 0;
      if (kind === null) {
        const header = new DataView(whole.buffer);
        const length = header.getUint32(1);
        this.#kind = header.getUint8(0);
        if (this.#kind > BYTES) throw new Error(`Unknown frame kind ${this.#kind}`);
        if (length > MAX_FRAME_BYTES) throw new Error(`A frame of ${length} bytes is too long`);
        this.#target = new Uint8Array(length);
      } else {
        this.#kind = null;
        this.#target = new Uint8Array(HEADER_BYTES);
        yield kind === BYTES ? { bytes: whole } : { message: JSON.parse(decoder.decode(whole)) };
      }
    }
  }
}
