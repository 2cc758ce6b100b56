import { join } from 'node:path';
import { expect, test } from 'vitest';
import manifest from '../../package.json' with { type: 'json' };
import { runCli, startCli } from '../support/cli.ts';
import { setUp } from '../support/harness.ts';

test.each([
  ['nonsense', 'unknown command'],
  ['agent --nonsense', 'unknown option'],
  ['agent -p', 'There is no task'],
  ['agent --apply', '--apply goes with -p'],
  ['agent --max-tokens lots -p go', 'such as 50'],
  ['agent --name evaluator --prompt terse -p go', 'one way'],
  ['agent -C nowhere -p go', 'There is no folder'],
  ['agent --name nobody', join('.mutagent', 'agents')],
  ['steps last', 'no sessions yet'],
  ['serve --port 70000', '65535'],
])('caisson %s exits 2', async (line, reason) => {
  const result = await runCli(await setUp(), line.split(' '));
  expect(result).toMatchObject({ code: 2, stdout: '', stderr: expect.stringContaining(reason) });
});

test('--version', async () => {
  expect(await runCli(await setUp(), ['--version'])).toMatchObject({
    code: 0,
    stdout: `${manifest.version}\n`,
  });
});

test('doctor fails only while something is missing, and prepare readies the sandbox', async () => {
  const place = await setUp();
  expect(await runCli(place, ['prepare'])).toMatchObject({ code: 0, stdout: '' });
  expect(await runCli(place, ['doctor'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('✓ Image'),
  });

  const env = { DOCKER_HOST: `unix://${join(place.folder, 'no.sock')}` };
  const { code, stdout } = await runCli(place, ['doctor', '--json'], { env });
  expect(code).toBe(2);
  expect(JSON.parse(stdout)).toContainEqual(expect.objectContaining({ name: 'Engine', status: 'missing' }));
});

test('agents shows how files were read, and names those that were not', async () => {
  const place = await setUp([], {
    '.pi/agents/reviewer.md':
      '---\ndescription: Reviews.\ntools: Read, Bash\ndisallowed_tools: bash\n---\nReview.\n',
    '.pi/agents/broken.md': '---\ntools: read\nNever closed.\n',
  });
  const shown = await runCli(place, ['agents', 'show', '--file', '.pi/agents/reviewer.md', '--json']);
  expect(JSON.parse(shown.stdout)).toEqual({
    name: 'reviewer',
    description: 'Reviews.',
    tools: ['read', 'bash'],
    disallowed_tools: ['bash'],
    model: null,
    thinking: null,
    skills: null,
    prompt: 'Review.',
    source: expect.stringContaining('reviewer.md'),
    warnings: [],
  });

  const { stdout, stderr, code } = await runCli(place, ['agents', 'list']);
  expect(code).toBe(0);
  expect(stdout).toMatch(/^reviewer +\.pi\/agents\/reviewer\.md +Reviews\.$/m);
  expect(stderr).toMatch(/Not loaded: .*broken\.md/);
});

test.runIf(process.platform === 'linux')(
  'with no display, caisson serves the app until it is told to end',
  async () => {
    const run = startCli(await setUp(), []);
    await expect.poll(run.stdout).toMatch(/^http:\/\/127\.0\.0\.1:\d+\S*\n$/);
    expect((await fetch(run.stdout().trim())).status).toBe(200);

    run.child.kill('SIGTERM');
    expect(await run.ended).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('There is no display'),
    });
  },
);
