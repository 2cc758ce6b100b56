import { expect, test } from 'vitest';
import { MAX_CONTEXT_BYTES } from '../../../src/main/definitions/context.ts';
import { scratch } from './scratch.ts';

test.each([
  ['project/AGENTS.md', { 'project/AGENTS.md': 'This.', 'project/CLAUDE.md': 'No.' }],
  ['project/CLAUDE.md', { 'project/CLAUDE.md': '\uFEFFThis.', 'AGENTS.md': 'No.' }],
  ['AGENTS.md', { 'project/AGENTS.md': '\n', 'AGENTS.md': 'This.' }],
  ['project/AGENTS.md', { 'project/AGENTS.md': { link: 'CLAUDE.md' }, 'project/CLAUDE.md': 'This.' }],
  ['CLAUDE.md', { 'CLAUDE.md': { link: 'docs/rules.md' }, 'docs/rules.md': 'This.' }],
])('the nearest context is %s (%#)', async (path, tree) => {
  const { at, definitions } = scratch(tree);
  expect(await definitions.context()).toEqual({ path: at(path), text: 'This.' });
});

test.each([
  ['leaves', { link: '../notes.md' }],
  ['not Markdown', { link: '.env' }],
  ['not Markdown', { link: 'hop.md' }],
  ['into .git', { link: '.git/notes.md' }],
  ['not a regular file', { link: 'docs' }],
  ['not UTF-8', Buffer.from('\uFEFFRules.', 'utf16le')],
])('a file is passed over and reported: %s (%#)', async (reason, content) => {
  const { at, definitions } = scratch({
    'notes.md': 'Private.',
    'project/.env': 'KEY=1',
    'project/hop.md': { link: '.env' },
    'project/.git/notes.md': 'Private.',
    'project/docs/a.md': 'Other.',
    'project/AGENTS.md': content,
    'project/CLAUDE.md': 'This.',
  });
  expect((await definitions.context())?.text).toBe('This.');
  expect(await definitions.contextErrors()).toMatchObject([
    { file: at('project/AGENTS.md'), message: expect.stringContaining(reason) },
  ]);
});

test('long context is cut between characters, with a note', async () => {
  const { definitions } = scratch({ 'project/AGENTS.md': '€'.repeat(MAX_CONTEXT_BYTES) });
  expect((await definitions.context())?.text).toBe(
    `${'€'.repeat(Math.floor(MAX_CONTEXT_BYTES / 3))}\n\n[Cut here: only the first 32 KiB are loaded.]`,
  );
});
