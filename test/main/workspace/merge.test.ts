import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { mergeText } from '../../../src/main/workspace/merge.ts';

test.each([
  ['distant lines', 'a\nb\nc\n', 'A\nb\nc\n', 'a\nb\nC\n', 'A\nb\nC\n'],
  ['the same edit on both sides', 'a\nb\nc\n', 'A\nb\nc\n', 'A\nb\nC\n', 'A\nb\nC\n'],
  ['insertions at both ends', 'a\nb\n', '0\na\nb\n', 'a\nb\nc', '0\na\nb\nc'],
  ['a deletion and an edit', 'a\nb\nc\nd\n', 'b\nc\nd\n', 'a\nb\nc\nD\n', 'b\nc\nD\n'],
])('%s merge', (_, base, one, other, text) => {
  expect(mergeText(base, one, other)).toEqual({ text });
  expect(mergeText(base, other, one)).toEqual({ text });
});

test.each([
  ['the same line', 'a\nb\n', 'a\nX\n', 'a\nY\n'],
  ['neighbouring lines', 'a\nb\n', 'X\nb\n', 'a\nY\n'],
  ['the same place', 'a\n', 'a\nX\n', 'a\nY\n'],
  ['a line inside a deletion', 'a\nb\nc\n', '', 'a\nX\nc\n'],
])('edits to %s conflict', (_, base, one, other) => {
  expect(mergeText(base, one, other)).toHaveProperty('conflict');
  expect(mergeText(base, other, one)).toHaveProperty('conflict');
});

test('edits to different halves always merge, and lose nothing', async () => {
  const half = (mark: string) =>
    fc
      .array(fc.constantFrom('keep', 'drop', 'change', 'add'), { minLength: 1, maxLength: 8 })
      .map((fates) => ({
        base: fates.map((_, n) => `${mark}${n}\n`).join(''),
        edited: fates
          .map(
            (fate, n) =>
              ({
                keep: `${mark}${n}\n`,
                drop: '',
                change: `${mark}${n}!\n`,
                add: `${mark}${n}\n${mark}${n}+\n`,
              })[fate],
          )
          .join(''),
      }));
  await fc.assert(
    fc.property(half('top'), half('end'), (top, end) => {
      const merged = mergeText(
        `${top.base}-\n${end.base}`,
        `${top.edited}-\n${end.base}`,
        `${top.base}-\n${end.edited}`,
      );
      expect(merged).toEqual({ text: `${top.edited}-\n${end.edited}` });
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a conflict is marked where it is, and the rest is merged', () => {
  expect(mergeText('a\nb\nc\nd', 'A\nb\nc\nmine', 'a\nb\nC\nd')).toEqual({
    conflict: 'you and the agent both changed it near line 3',
    text: 'A\nb\n<<<<<<< the user\nc\nmine\n======= the agent\nC\nd\n>>>>>>> the agent\n',
  });
});
