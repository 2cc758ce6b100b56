import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { type Frame, Multiplexer } from '../../src/shared/multiplexer.ts';

test('frames come back whole and on their channels, however the stream is cut', async () => {
  const frame = fc.oneof(
    fc.record({ bytes: fc.uint8Array() }),
    fc.record({ message: fc.string({ unit: 'grapheme' }) }),
    fc.constant({ end: true as const }),
  );
  await fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(3), frame)), fc.integer({ min: 1, max: 40 }), (frames, size) => {
      const written: Uint8Array[] = [];
      const sender = new Multiplexer(
        (bytes) => written.push(bytes),
        () => {},
      );
      for (const [channel, sent] of frames) {
        sender.open(channel);
        sender.send(channel, sent);
      }
      const received: [number, Frame][] = [];
      const receiver = new Multiplexer(
        () => {},
        (channel, taken) => received.push([channel, taken]),
      );
      const stream = Buffer.concat(written);
      for (let at = 0; at < stream.length; at += size) receiver.receive(stream.subarray(at, at + size));
      expect(received).toEqual(frames);
    }),
    { seed: 1 },
  );
});

test('a channel that is not read holds up its own sender, and no other', async () => {
  const unread: (() => void)[] = [];
  const sender: Multiplexer = new Multiplexer(
    (bytes) => receiver.receive(bytes),
    () => {},
  );
  const receiver = new Multiplexer(
    (bytes) => sender.receive(bytes),
    (channel, _, dealtWith) => (channel === 1 ? unread.push(dealtWith) : dealtWith()),
  );
  for (const channel of [1, 2]) {
    for (const side of [sender, receiver]) side.open(channel);
    for (let n = 0; n < 8; n++) sender.send(channel, { bytes: new Uint8Array(200_000) });
  }
  expect([sender.isCongested(1), sender.isCongested(2)]).toEqual([true, false]);

  const drained = sender.drained(1);
  for (const dealtWith of unread) dealtWith();
  await drained;
  expect(sender.isCongested(1)).toBe(false);
});
