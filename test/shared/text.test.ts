import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatBytes, formatCost, formatDuration, parseAmount } from '../../src/shared/format.ts';
import { inert, plainText } from '../../src/shared/terminal-text.ts';

test('terminal output reads as its last state', () => {
  expect(plainText('\x1b]0;title\x07\x1b[1;32mok\x1b[0m\r\n10%\r50%\r100%\r\n\x1b(Bend')).toBe(
    'ok\n100%\nend',
  );
});

test('no control character survives either cleaning', async () => {
  const unit = fc.constantFrom('\x1b', '[', ']', '\x07', '\x9b', '\r', '\n', '\b', 'm', '2', 'J', '\\', 'P');
  const controls = (text: string) => text.replaceAll('\n', '').match(/\p{Cc}/gu);
  await fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      expect([controls(plainText(text)), controls(inert(text))]).toEqual([null, null]);
    }),
    { seed: 1, numRuns: 1000 },
  );
  expect(inert('a\x1b[2Jb\u202ec')).toBe('a\\x1b[2Jb\\u202ec');
});

test('an unknown price is never shown as zero', () => {
  expect(formatCost({ cost: 0, unpriced: true })).toBe('cost unknown');
  expect(formatCost({ cost: 1.5, unpriced: true })).toBe('over $1.50');
  expect(formatCost({ cost: 0, unpriced: false })).toBe('$0.00');
});

test('amounts are read and written', () => {
  expect(['100k', '1.5M', '20', 'many', '', '-1'].map(parseAmount)).toEqual([
    100_000,
    1_500_000,
    20,
    NaN,
    NaN,
    NaN,
  ]);
  expect([0, 1023, 1536, 4 * 1024 ** 3].map(formatBytes)).toEqual(['0 B', '1023 B', '1.5 KB', '4 GB']);
  expect([12, 1500, 61_000, 7_200_000].map(formatDuration)).toEqual(['12 ms', '1.5 s', '1 min 1 s', '2 h']);
});
