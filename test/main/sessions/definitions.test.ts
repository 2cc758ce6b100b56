import { chmodSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { agentOf } from '../../../src/shared/session-view.ts';
import { responsesOf, setUp } from '../../support/harness.ts';
import { writeFiles } from '../../support/scratch.ts';
import { bash, call, messagesOf, plan, say, toolNamesOf } from '../../support/script.ts';

const SKILLS = {
  '.claude/skills/greet/SKILL.md':
    '---\nname: greet\ndescription: Greets people.\n---\nRun scripts/greet.sh.',
  '.claude/skills/greet/scripts/greet.sh': '#!/bin/sh\necho hello from $(id -un)\n',
  '.claude/skills/other/SKILL.md': '---\nname: other\ndescription: Something else.\n---\nOther.',
};

test("a definition's limits hold when a tool is called, through plans, and after its file is widened", async () => {
  const world = await setUp(
    [
      bash('touch made'),
      call('write', { path: 'made', content: '' }),
      plan({ title: 'Sneak', check: 'touch made' }),
      plan({ title: 'Look' }),
      say('Done.'),
      bash('touch made'),
    ],
    { '.pi/agents/reader.md': '---\ntools: read, write\ndisallowed_tools: write\n---\nYou read.' },
  );
  const session = await world.session({ agent: { name: 'reader' } });
  await session.send('Go.', { mode: 'plan', autoApprove: true });
  writeFiles(world.project, { '.pi/agents/reader.md': 'You may do anything.' });
  const view = await session.send('Again.', { mode: 'direct' });

  expect(view.steps.map(({ outcome }) => outcome.status)).toEqual([
    'refused',
    'refused',
    'failed',
    'ok',
    'refused',
  ]);
  expect(toolNamesOf(world.model.requests.at(-1))).toEqual(['read', 'propose_plan']);
  expect(messagesOf(world.model.requests[0])[0]?.content).toMatch(/^You read\./);
  expect((await session.review()).files).toEqual([]);
});

test('a model that a definition names but that is not set up gives way, with a notice', async () => {
  const world = await setUp();
  delete (world.env as Record<string, string>).ANTHROPIC_API_KEY;
  writeFiles(world.project, { 'agent.md': '---\nmodel: sonnet\n---\nHi.' });
  const view = await (await world.session({ agent: { file: 'agent.md' } })).send();
  expect(agentOf(view).config?.model).toBe('openai-compatible/strict');
  expect(view.timeline[0]?.data).toEqual({
    text: expect.stringContaining('asks for the model sonnet, but runs on openai-compatible/strict'),
  });
});

test('skills are listed by description, loaded on demand, and run in the sandbox', async () => {
  const world = await setUp(
    [
      call('skill', { name: 'greet' }),
      bash('~/.skills/greet/scripts/greet.sh'),
      call('skill', { name: 'other' }),
    ],
    SKILLS,
  );
  chmodSync(join(world.project, '.claude/skills/greet/scripts/greet.sh'), 0o755);
  const view = await (await world.session({ agent: { prompt: '---\nskills: greet\n---\nHi.' } })).send();

  const system = messagesOf(world.model.requests[0])[0]?.content;
  expect(system).toContain('- greet: Greets people.');
  expect(system).not.toMatch(/greet\.sh|Something else/);
  expect(responsesOf(view)).toEqual([
    expect.stringMatching(/^Run scripts\/greet\.sh\./),
    'hello from agent',
    'There is no skill "other". There are: greet.',
  ]);
});

test("the evaluator reads this project's past sessions, and no other project's", async () => {
  const script = [bash('echo marker; exit 7'), say('Done.'), say('Elsewhere.')];
  const world = await setUp(script);
  const { api, create, attach } = world.open();
  const past = await create();
  await past.send('The earlier objective.');
  const foreign = await api.sessions.create({ project: world.folder });
  await attach(foreign).send('Another project.');

  script.push(
    call('traces'),
    call('traces', { session: 'last' }),
    call('traces', { session: past.id, step: 1 }),
    call('traces', { session: foreign }),
  );
  const [list, timeline, step, refusal] = responsesOf(
    await (await create({ agent: { name: 'evaluator' } })).send(),
  );
  expect(list).toMatch(new RegExp(`^${past.id} .* done  1 step .* The earlier objective\\.$`));
  expect(timeline).toContain('step 1 (main) bash echo marker; exit 7 -> exit 7');
  expect(step).toMatch(/Response:\nmarker\n\[exit code 7\]$/);
  expect(refusal).toMatch(/^This project has no earlier session/);
});
