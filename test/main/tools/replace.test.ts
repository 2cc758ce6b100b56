import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { replaceOnce } from '../../../src/main/tools/replace.ts';

const edited = (file: string, old: string, fresh: string) =>
  replaceOnce(Buffer.from(file, 'latin1'), old, fresh).bytes.toString('latin1');

test.each([
  [
    'CRLF, matched and written by a model that uses LF',
    'a\r\nb\r\nc\r\n',
    'a\nb',
    'a\nx\ny',
    'a\r\nx\r\ny\r\nc\r\n',
  ],
  ['CRLF, matched with CRLF', 'a\r\nb\r\n', 'a\r\nb', 'c\r\nd', 'c\r\nd\r\n'],
  ['CRLF, adding after a last line with no ending', 'a\r\nb', 'b', 'b\nc', 'a\r\nb\r\nc'],
  ['mixed endings in the context', 'a\r\nb\nc\r\nd\n', 'a\nb\nc\nd', 'a\nb\nC\nd', 'a\r\nb\nC\r\nd\n'],
  ['a BOM', '\xef\xbb\xbfone two', 'one', '1', '\xef\xbb\xbf1 two'],
  ['Windows-1252', 'caf\xe9 \x80 = 1\r\n', '= 1', '= 2', 'caf\xe9 \x80 = 2\r\n'],
  ['no final newline', 'a\nb', 'a', 'A', 'A\nb'],
  ['UTF-8', 'caf\xc3\xa9', 'é', 'è', 'caf\xc3\xa8'],
  ['replacement patterns', 'a', 'a', "$& $' $1", "$& $' $1"],
  ['a whole line removed', 'a\r\nb\r\nc\r\n', 'b\n', '', 'a\r\nc\r\n'],
])('%s: every other byte stays', (_, file, old, fresh, expected) => {
  expect(edited(file, old, fresh)).toBe(expected);
});

test('whatever bytes surround the match stay', async () => {
  const noise = fc.string({ unit: fc.constantFrom('\r', '\n', '\r\n', '\xff', '\xe9', '\0', 'a', ' ') });
  await fc.assert(
    fc.property(noise, noise, (before, after) => {
      expect(edited(`${before}OLD${after}`, 'OLD', 'fresh')).toBe(`${before}fresh${after}`);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test.each([
  ['ambiguous', 'x = 1\ny\nx = 1\n', 'x = 1', 'more than one place (line 1, 3). Add the lines around it'],
  ['overlapping', 'aaa', 'aa', 'more than one place'],
  ['absent', 'one\n', 'two', 'old was not found. Read the file'],
  [
    'indented otherwise',
    'if x:\n\treturn 1\n',
    'if x:\n    return 1',
    'Line 1 starts like it, and there the file has exactly:\nif x:\n\treturn 1',
  ],
  [
    'not ASCII, in a file that is not UTF-8',
    'caf\xe9',
    'caf\uFFFD',
    'not UTF-8, so old and new must be plain ASCII',
  ],
])('a match that is %s says what to do', (_, file, old, advice) => {
  expect(() => edited(file, old, 'new')).toThrow(advice);
});
