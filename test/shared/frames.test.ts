import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { bytesFrame, type Frame, FrameReader, messageFrame } from '../../src/shared/frames.ts';

test('frames come back whole however the stream is cut', () => {
  const frame = fc.oneof(fc.record({ bytes: fc.uint8Array() }), fc.record({ message: fc.string({ unit: 'grapheme' }) }));
  fc.assert(
    fc.property(fc.array(frame), fc.integer({ min: 1, max: 40 }), (frames, size) => {
      const stream = Buffer.concat(frames.map((one) => ('bytes' in one ? bytesFrame(one.bytes) : messageFrame(one.message))));
      const reader = new FrameReader();
      const read: Frame[] = [];
      for (let at = 0; at < stream.length; at += size) read.push(...reader.read(stream.subarray(at, at + size)));
      expect(read).toEqual(frames);
    }),
    { seed: 1 },
  );
});
