import { createServer, type ServerHttp2Stream } from 'node:http2';
import { duplexPair } from 'node:stream';
import * as fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { Guest } from '../../../src/main/sandbox/guest.ts';
import { sha256 } from '../../../src/main/trace/blobs.ts';
import { Store } from '../../../src/main/trace/store.ts';
import { bytesFrame, messageFrame } from '../../../src/shared/frames.ts';
import { makeScratch } from '../../support/scratch.ts';

function connectTo(misbehave: (socket: ReturnType<typeof duplexPair>[0]) => void) {
  const scratch = makeScratch();
  const store = new Store(scratch.home);
  const [pipe, far] = duplexPair();
  const batches: unknown[] = [];
  misbehave(far.on('error', () => {}));
  const guest = new Guest({ pipe, lastWords: () => '', remove: async () => {} }, store.blobs, (batch) => batches.push(batch));
  onTestFinished(async () => {
    guest.close();
    store.close();
    await scratch.remove();
  });
  return { guest, batches };
}

/** A guest that sends `changes` on its first stream, and lets `answer` answer the others. */
const speaking = (changes: Uint8Array[], answer: (stream: ServerHttp2Stream) => void) =>
  connectTo((socket) => {
    const server = createServer().on('stream', (stream: ServerHttp2Stream) => {
      stream.on('error', () => {}).respond();
      if (stream.id === 1) for (const frame of changes) stream.write(frame);
      else answer(stream);
    });
    server.emit('connection', socket);
  });

const done = (result: object) => (stream: ServerHttp2Stream) => stream.end(messageFrame({ type: 'done', result }));
const content = Buffer.from('content');
const report = (path: string, entry: object = {}) => [
  bytesFrame(content),
  messageFrame({ type: 'path', path, after: { kind: 'file', hash: sha256(content), size: 7, mode: 0o644, ...entry } }),
  messageFrame({ type: 'batch', batch: 1, steps: [], newFolders: [] }),
];

test('an honest report is taken in before the answer that names it', async () => {
  const { guest, batches } = speaking(report('a/b.txt'), done({ batch: 1 }));
  await guest.scan();
  expect(batches).toMatchObject([{ paths: [{ path: 'a/b.txt', after: { hash: sha256(content) } }] }]);
});

test.each([
  ['a path that climbs out', report('../outside'), 'malformed'],
  ['an absolute path', report('/etc/passwd'), 'malformed'],
  ['a set-user-id mode', report('a', { mode: 0o4755 }), 'malformed'],
  ["another content's hash", report('a', { hash: sha256('other') }), 'does not match its hash'],
  ['an endless frame', [Buffer.from([1, 255, 255, 255, 255])], 'too long'],
  ['an unknown kind of frame', [Buffer.from([9, 0, 0, 0, 0])], 'Unknown frame kind'],
])('a guest that reports %s is ended, and nothing is recorded', async (_, frames, cause) => {
  const { guest, batches } = speaking(frames, done({ batch: 1 }));
  await expect(guest.scan()).rejects.toThrow(cause);
  expect(guest.lost).toBe(true);
  expect(batches).toEqual([]);
});

test('a stream that ends with no exit record is not a success', async () => {
  const { guest } = speaking([], (stream) => stream.end(bytesFrame(content)));
  const command = guest.exec({ command: 'true', attribution: null, attended: false, cols: 80, rows: 24 }, () => {});
  await expect(command.result).rejects.toThrow('The sandbox ended');
});

test('a file longer than was asked for is not held', async () => {
  const { guest } = speaking([], (stream) => stream.write(bytesFrame(content)));
  await expect(guest.read('a', 3)).rejects.toThrow('longer than was asked for');
});

test('a guest that does not speak the protocol at all is ended', async () => {
  const { guest } = connectTo((socket) => socket.write('garbage '.repeat(100)));
  await expect(guest.scan()).rejects.toThrow('The sandbox ended');
});

test('no stream of HTTP/2 frames, however wrong, takes the host down', async () => {
  const frame = (type: number, flags: number, stream: number, body: Uint8Array) =>
    Buffer.from([0, 0, body.length, type, flags, 0, 0, 0, stream, ...body]);
  const anyFrame = fc
    .tuple(fc.nat(9), fc.constantFrom(0, 1, 4, 5), fc.constantFrom(0, 1, 2, 3), fc.uint8Array({ maxLength: 9 }))
    .map((parts) => frame(...parts));
  const [settings, accepted] = [frame(4, 0, 0, Buffer.alloc(0)), frame(1, 4, 3, Buffer.from([0x88]))];

  for (const frames of fc.sample(fc.array(anyFrame, { maxLength: 4 }), { seed: 1, numRuns: 150 })) {
    const { guest } = connectTo((socket) => {
      socket.resume().write(settings);
      setTimeout(() => socket.end(Buffer.concat([accepted, ...frames])), 2);
    });
    await expect(guest.scan()).rejects.toThrow('The sandbox ended');
  }
});
