import { expect, test } from 'vitest';
import { runCli } from '../support/cli.ts';
import { setUp } from '../support/harness.ts';
import { messagesOf, say, toolNamesOf } from '../support/script.ts';

const FILES = {
  '.mutagent/agents/reviewer.md':
    '---\nname: reviewer\ntools: read, grep, bash\n---\nYou are a code reviewer.\n',
  'agents/release-notes.md': 'You write the release notes.\n',
};
const TERSE = 'You are a terse release-notes writer.';

test.each([
  [['agent'], /Agent +general-purpose\n.*Source +built-in/s, 'sandbox'],
  [['agent', '--name', 'evaluator'], /Agent +evaluator\n.*Tools +.*traces/s, 'traces'],
  [['agent', '--name', 'reviewer'], /reviewer\.md\n.*Tools +read, grep, bash\n/s, 'You are a code reviewer.'],
  [
    ['agent', '--file', './agents/release-notes.md'],
    /Source +.*release-notes\.md/,
    'You write the release notes.',
  ],
  [['agent', '--prompt', `${TERSE} Only output the notes.`], /Source +inline/, 'Only output the notes.'],
  [['agent', TERSE], /Source +inline/, TERSE],
])('caisson %j is that agent', async (args, described, prompt) => {
  const place = await setUp([say('Hello there.')], FILES);
  const { stdout, code } = await runCli(place, args, { input: '/agent\nHello.\n' });

  expect(code).toBe(0);
  expect(stdout).toMatch(described);
  expect(stdout).toContain('Hello there.\n');
  expect(messagesOf(place.model.requests[0])[0]?.content).toContain(prompt);
});

test.each([
  [['-p', 'list the TODO comments in src/ and group them by file'], 'openai-compatible'],
  [['--name', 'evaluator', '-p', 'summarize the last run'], 'openai-compatible'],
  [['-p', 'write a one-line summary of this repo'], 'openai-compatible'],
  [['--model', 'gemini-3.7-flash', '-p', 'explain the build layout in three bullets'], 'google'],
])('caisson agent %j prints the answer', async (args, provider) => {
  const place = await setUp([say('The answer.')], FILES);

  expect(await runCli(place, ['agent', ...args])).toMatchObject({ code: 0, stdout: 'The answer.\n' });
  expect(place.model.requests).toMatchObject([{ provider, raw: expect.stringContaining(args.at(-1) ?? '') }]);
});

test('caisson --prime has Python as its only tool, and no Agent Mode', async () => {
  const place = await setUp();
  const { code, stderr } = await runCli(place, ['--prime'], { input: '!a\nHello.\n' });

  expect(toolNamesOf(place.model.requests[0])).toEqual(['python']);
  expect({ code, stderr }).toEqual({ code: 2, stderr: expect.stringContaining('Agent Mode needs') });
});
