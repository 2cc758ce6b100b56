import { chmodSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { MAX_SKILL_BYTES, MAX_SKILL_FILES } from '../../../src/main/definitions/skills.ts';
import { markdown, scratch } from './scratch.ts';

const MAPS = 'project/.agents/skills/maps';
const manifest = markdown(
  'name: maps\ndescription: Use when: lost.\nallowed-tools: Bash(git:*) Read',
  'Draw it.',
);

function withSkill(tree: Parameters<typeof scratch>[0], folder = MAPS) {
  const { at, definitions } = scratch(tree);
  return { at, open: () => definitions.openSkill({ name: 'maps', description: '', folder: at(folder) }) };
}

describe('listing', () => {
  test("finds each name once, the project's first, and nothing inside a skill", async () => {
    const { at, definitions } = scratch({
      [`${MAPS}/SKILL.md`]: manifest,
      [`${MAPS}/examples/SKILL.md`]: markdown('name: inner\ndescription: No.'),
      'home/skills/maps/SKILL.md': manifest,
      'home/skills/office/notes/skill.md': markdown('description: |\n  Takes\n  notes.'),
    });
    expect(await definitions.skills()).toEqual({
      skills: [
        { name: 'maps', description: 'Use when: lost.', folder: at(MAPS) },
        { name: 'notes', description: 'Takes notes.', folder: at('home/skills/office/notes') },
      ],
      errors: [],
    });
  });

  test('never gives a name that could be a path, nor an endless description', async () => {
    const { definitions } = scratch({
      [`${MAPS}/SKILL.md`]: markdown(`name: ../../bin\ndescription: ${'x'.repeat(2000)}`),
    });
    expect((await definitions.skills()).skills).toMatchObject([
      { name: 'maps', description: 'x'.repeat(1024) },
    ]);
  });

  test('reports bad skills and leaves out those kept from the model', async () => {
    const { at, definitions } = scratch({
      'away/SKILL.md': manifest,
      'project/.claude/skills/away': { link: '../../../away' },
      'project/.claude/skills/bare/SKILL.md': 'No description.',
      'project/.claude/skills/ship/SKILL.md': markdown('description: Ships.\ndisable-model-invocation: true'),
      [`${MAPS}/SKILL.md`]: manifest,
    });
    expect(await definitions.skills()).toMatchObject({
      skills: [{ folder: at(MAPS) }],
      errors: [
        { message: expect.stringContaining('leaves') },
        { message: expect.stringContaining('description') },
      ],
    });
  });
});

describe('opening', () => {
  test('gives the instructions, and the files byte for byte', async () => {
    const { at, open } = withSkill({
      [`${MAPS}/SKILL.md`]: manifest,
      [`${MAPS}/bin/draw`]: Uint8Array.of(0, 255),
    });
    chmodSync(at(`${MAPS}/bin/draw`), 0o755);
    expect(await open()).toEqual({
      instructions: 'Draw it.',
      files: [
        { path: 'SKILL.md', bytes: new TextEncoder().encode(manifest), executable: false },
        { path: 'bin/draw', bytes: Uint8Array.of(0, 255), executable: true },
      ],
    });
  });

  test('leaves out dotfiles, and links to them or out of the skill', async () => {
    const { open } = withSkill({
      'project/keys/server.pem': 'Secret.',
      [`${MAPS}/SKILL.md`]: manifest,
      [`${MAPS}/.env`]: 'KEY=1',
      [`${MAPS}/env`]: { link: '.env' },
      [`${MAPS}/keys`]: { link: '../../../keys' },
      [`${MAPS}/key`]: { link: '../../../keys/server.pem' },
      [`${MAPS}/latest`]: { link: 'v2' },
      [`${MAPS}/v2/a.txt`]: 'A.',
    });
    expect((await open()).files.map(({ path }) => path)).toEqual(['SKILL.md', 'latest/a.txt', 'v2/a.txt']);
  });

  test("follows the links of the user's own skills", async () => {
    const { open } = withSkill(
      { 'dotfiles/SKILL.md': manifest, 'home/skills/maps/SKILL.md': { link: '../../../dotfiles/SKILL.md' } },
      'home/skills/maps',
    );
    expect(await open()).toMatchObject({ instructions: 'Draw it.', files: [{ path: 'SKILL.md' }] });
  });

  test('refuses a link to the whole project', async () => {
    const { open } = withSkill({ 'project/SKILL.md': manifest, [MAPS]: { link: '../..' } });
    await expect(open()).rejects.toThrow('whole project');
  });

  test('refuses too many files or bytes', async () => {
    const many = Array.from({ length: MAX_SKILL_FILES }, (_, n) => [`${MAPS}/${n}`, ''] as const);
    const base = { [`${MAPS}/SKILL.md`]: manifest };
    await expect(withSkill({ ...base, ...Object.fromEntries(many) }).open()).rejects.toThrow(
      'more than 500 files',
    );
    await expect(
      withSkill({ ...base, [`${MAPS}/big`]: new Uint8Array(MAX_SKILL_BYTES) }).open(),
    ).rejects.toThrow('larger than 20 MiB');
  });
});
