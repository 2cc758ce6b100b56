import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { MAX_DEFINITION_BYTES } from '../../../src/main/definitions/files/read.ts';
import { MAX_ENTRIES } from '../../../src/main/definitions/files/walk.ts';
import { markdown, scratch } from './scratch.ts';

const FOLDERS = [
  'project/.caisson/agents',
  'project/.mutagent/agents',
  'project/.pi/agents',
  'project/.claude/agents',
  'home/agents',
];
const OWN = 'project/.caisson/agents';
const BUILT_INS = ['general-purpose', 'evaluator', 'diagnostics-analyzer', 'ai-engineer'];

describe('search', () => {
  test('goes through the folders in order, then to the built-ins', async () => {
    const files = FOLDERS.map((folder) => `${folder}/general-purpose.md`);
    const { at, definitions } = scratch(Object.fromEntries(files.map((file) => [file, 'Be brief.'])));
    for (const file of files) {
      expect((await definitions.resolve(null)).source).toBe(at(file));
      expect((await definitions.agents()).agents.map(({ name }) => name)).toEqual(BUILT_INS);
      rmSync(at(file));
    }
    expect((await definitions.resolve(null)).source).toBe('built-in');
  });

  test('matches the declared name or the file name, in any case, in subfolders too', async () => {
    const { definitions } = scratch({ 'project/.claude/agents/team/Look.agent.MD': markdown('name: scout') });
    expect((await definitions.resolve({ name: 'SCOUT' })).name).toBe('scout');
    expect((await definitions.resolve({ name: 'look' })).name).toBe('scout');
  });

  test('prefers the file that is called what it declares', async () => {
    const { at, definitions } = scratch({
      [`${OWN}/old-scout.md`]: markdown('name: scout\ntools:Read'),
      [`${OWN}/scout.md`]: markdown('name: scout'),
    });
    expect((await definitions.resolve({ name: 'scout' })).source).toBe(at(`${OWN}/scout.md`));
  });

  test('passes over READMEs, dotfiles, other files and a file in place of a folder', async () => {
    const { definitions } = scratch({
      [`${OWN}/README.md`]: 'About these agents.',
      [`${OWN}/._scout.md`]: '\0',
      [`${OWN}/notes.txt`]: 'Notes.',
      'project/.pi': 'Not a folder.',
    });
    expect(await definitions.agents()).toMatchObject({
      agents: BUILT_INS.map((name) => ({ name })),
      errors: [],
    });
  });

  test('for an unknown name lists every folder and every agent', async () => {
    const { at, definitions } = scratch();
    await expect(definitions.resolve({ name: '../nobody' })).rejects.toMatchObject({
      kind: 'usage',
      message: [
        'No agent is named "../nobody". Searched:',
        ...FOLDERS.map((folder) => `  ${at(folder)}`),
        `Agents: ${BUILT_INS.join(', ')}`,
      ].join('\n'),
    });
  });
});

describe('a broken file', () => {
  const named = markdown('name: general-purpose\ntools: Read');

  test.each([
    ['general-purpose.md', markdown('tools:Read'), ':2: missing space'],
    ['mine.md', markdown('name: general-purpose\ntools:Read'), ':3: missing space'],
    ['mine.md', Buffer.from(`\uFEFF${named}`, 'utf16le'), ':1: is not UTF-8'],
    ['mine.md', named + 'x'.repeat(MAX_DEFINITION_BYTES), ': is larger than 256 KiB'],
    ['general-purpose.md', { link: 'gone.md' }, ': does not exist'],
  ])('%s (%#) keeps its name from later definitions and hides no other', async (name, content, message) => {
    const { at, definitions } = scratch({
      [`${OWN}/${name}`]: content,
      [`${OWN}/scout.md`]: `\uFEFF${markdown('tools: Read')}`,
      'home/agents/general-purpose.md': 'Do anything.',
    });
    const file = at(`${OWN}/${name}`);
    await expect(definitions.resolve(null)).rejects.toThrow(file + message);
    const { agents, errors } = await definitions.agents();
    expect(agents.map((agent) => agent.name)).toEqual(['scout', ...BUILT_INS.slice(1)]);
    expect(agents[0]?.tools).toEqual(['read']);
    expect(errors).toMatchObject([{ file }]);
  });

  test('does not matter when an earlier one wins', async () => {
    const { definitions } = scratch({ [`${OWN}/scout.md`]: 'Look.', 'home/agents/scout.md': '---\n' });
    expect((await definitions.resolve({ name: 'scout' })).prompt).toBe('Look.');
  });

  test('may be in a folder too large to list, which so stops the search', async () => {
    const files = Array.from({ length: MAX_ENTRIES }, (_, n) => [`${OWN}/${n}.txt`, ''] as const);
    await expect(scratch(Object.fromEntries(files)).definitions.resolve(null)).rejects.toThrow(
      'past the limit',
    );
  });

  test.skipIf(process.platform === 'win32')('may be a FIFO, which is never waited for', async () => {
    const { at, definitions } = scratch({ [`${OWN}/scout.md`]: 'Look.' });
    execFileSync('mkfifo', [at(`${OWN}/pipe.md`)]);
    await expect(definitions.resolve({ name: 'pipe' })).rejects.toThrow('not a regular file');
    await expect(definitions.resolve({ file: at(`${OWN}/pipe.md`) })).rejects.toThrow('not a regular file');
  });
});

describe('links', () => {
  const targets = { 'project-b/a.md': 'Outside.', 'project/.env': 'KEY=1', 'project/.git/a.md': 'Git.' };

  test.each([
    ['../../../project-b/a.md', 'leaves'],
    ['../../.env', 'not Markdown'],
    ['../../.git/a.md', 'into .git'],
  ])('to %s are refused', async (link, reason) => {
    const { definitions } = scratch({ ...targets, [`${OWN}/scout.md`]: { link } });
    await expect(definitions.resolve({ name: 'scout' })).rejects.toThrow(reason);
  });

  test('from a parent folder out of the project are reported and not followed', async () => {
    const { at, definitions } = scratch({
      'away/agents/scout.md': 'Look.',
      'project/.pi': { link: '../away' },
    });
    const { agents, errors } = await definitions.agents();
    expect(agents.map(({ name }) => name)).toEqual(BUILT_INS);
    expect(errors).toMatchObject([{ file: at('project/.pi/agents') }]);
  });

  test("are followed inside the project and from the user's folder, but not in circles", async () => {
    const { definitions } = scratch({
      ...targets,
      'project/team/scout.md': 'Look.',
      'project/team/again': { link: '.' },
      [OWN]: { link: '../team' },
      'home/agents/mine.md': { link: '../../project-b/a.md' },
    });
    const { agents, errors } = await definitions.agents();
    expect(agents.map(({ name }) => name)).toEqual(['scout', 'mine', ...BUILT_INS]);
    expect(errors).toEqual([]);
  });
});

describe('an explicit choice', () => {
  test('of a file may lie anywhere', async () => {
    const { at, definitions } = scratch({ 'brief.txt': markdown('tools: ls') });
    expect(await definitions.resolve({ file: '../brief.txt' })).toMatchObject({
      source: at('brief.txt'),
      tools: ['ls'],
    });
  });

  test('of a prompt keeps any limits in it', async () => {
    const { definitions } = scratch();
    expect(await definitions.resolve({ prompt: 'Be terse.' })).toMatchObject({
      source: 'inline',
      prompt: 'Be terse.',
      tools: null,
    });
    expect((await definitions.resolve({ prompt: markdown('tools: ls') })).tools).toEqual(['ls']);
  });

  test.each([{ file: 'gone.md' }, { file: '.' }, { prompt: ' ' }])(
    '%j is a usage problem',
    async (choice) => {
      await expect(scratch().definitions.resolve(choice)).rejects.toMatchObject({ kind: 'usage' });
    },
  );
});
