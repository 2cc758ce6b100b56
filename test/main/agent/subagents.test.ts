import { expect, test } from 'vitest';
import { agentOf, stateOf } from '../../../src/shared/session-view.ts';
import { filesOf, setUp } from '../../support/harness.ts';
import type { Files } from '../../support/scratch.ts';
import { bash, call, messagesOf, plan, say, toolNamesOf } from '../../support/script.ts';
import type { StrictRequest, Turn } from '../../support/strict-providers/index.ts';

/** Each agent plays the script that the first word of its task names. */
async function cast(scripts: Record<string, Turn[]>, files?: Files) {
  const roleOf = (request: StrictRequest) => /^\w+/.exec(messagesOf(request)[1]?.content ?? '')?.[0] ?? '';
  const world = await setUp(
    (request) => scripts[roleOf(request)]?.shift() ?? say(`${roleOf(request)} is done.`),
    files,
  );
  const requestsOf = (role: string) => world.model.requests.filter((request) => roleOf(request) === role);
  return {
    ...world,
    requestsOf,
    heardBy: (role: string) =>
      messagesOf(requestsOf(role).at(-1))
        .map(({ content }) => content)
        .join('\n'),
  };
}

const start = (...tasks: (string | object)[]): Turn => ({
  calls: tasks.map((task) => ({ name: 'subagent', args: typeof task === 'string' ? { task } : task })),
});
const waitFor = (path: string) => `until [ -e ${path} ]; do sleep 0.02; done`;

test('sub-agents run in parallel and report; overlapping changes are shared, and others credited', async () => {
  const world = await cast(
    {
      lead: [start('left', 'right')],
      left: [
        bash(`touch /tmp/left; ${waitFor('/tmp/right')}; touch both; touch /tmp/made`),
        say('Left report.'),
      ],
      right: [
        bash(`touch /tmp/right; ${waitFor('/tmp/made')}; sleep 0.5; touch right-only`),
        say('Right report.'),
      ],
    },
    { 'AGENTS.md': 'Always rhyme.' },
  );
  const view = await (await world.session()).send('lead');

  expect(stateOf(view)).toBe('done');
  const work = Object.fromEntries(
    view.steps
      .filter(({ action }) => action === 'bash')
      .map(({ agent, outcome }) => [agent, [outcome.shared, ...filesOf(outcome.files)]]),
  );
  expect(work).toEqual({ a1: [true, 'added both'], a2: [true, 'added both', 'added right-only'] });
  expect(world.heardBy('lead')).toMatch(
    /<agent id="a1">\n\[finished\]\nLeft report\.[^]*<agent id="a2">\n\[finished\]\nRight report\./,
  );
  expect(world.heardBy('left')).toContain('Always rhyme.');
  expect(view.turn?.spend.tokens).toBe(
    [...view.agents.values()].reduce((sum, { spend }) => sum + spend.tokens, 0),
  );
});

test('messages go both ways, and the user can steer one and stop another', async () => {
  const world = await cast({
    lead: [
      start('talker', 'sleeper'),
      say('Waiting.'),
      call('message', { to: 'a1', text: 'Answer from main.' }),
      call('message', { to: 'a9', text: 'Hello?' }),
    ],
    talker: [call('message', { to: 'main', text: 'Question from a1.' }), bash('read -r')],
    sleeper: [bash('sleep 300')],
  });
  const session = await world.open('terminal').create();
  await session.command({ type: 'send', text: 'lead' });
  const { steps } = await session.until(
    (view) =>
      view.steps.filter(({ action }) => action === 'bash').length === 2 &&
      view.steps.some(({ response }) => response.includes('"a9"')),
  );
  await session.command({ type: 'steer', agent: 'a1', text: 'Word from the user.' });
  await session.command({ type: 'stop', id: 'a2' });
  const reading = steps.find(({ agent, action }) => agent === 'a1' && action === 'bash')!;
  await expect.poll(() => session.command({ type: 'input', step: reading.n, text: '\r' })).toBeNull();
  const view = await session.settled();

  expect(['a1', 'a2'].map((id) => agentOf(view, id).ending?.status)).toEqual(['done', 'stopped']);
  expect(world.heardBy('lead')).toMatch(/Question from a1\.[^]*ended early: stopped/);
  expect(world.heardBy('talker')).toMatch(/Answer from main\.[^]*Word from the user\./);
  await expect(session.command({ type: 'steer', agent: 'a1', text: 'Too late.' })).rejects.toThrow(
    'No sub-agent "a1" is running',
  );
});

test('a sub-agent never has more rights than its parent', async () => {
  const world = await cast(
    {
      lead: [start({ name: 'mighty', task: 'child' }, { name: 'absent', task: 'x' })],
      child: [bash('touch made'), start('grandchild')],
    },
    {
      '.claude/agents/boss.md': '---\ntools: Read, Grep, Task\n---\nDelegate.',
      '.claude/agents/mighty.md': '---\ntools: Read, Bash, Write, Task\n---\nDo anything.',
    },
  );
  const session = await world.session({ agent: { name: 'boss' } });
  const view = await session.send('lead');
  expect(toolNamesOf(world.requestsOf('child')[0])).toEqual(['read', 'message']);
  expect(view.steps.filter(({ agent }) => agent === 'a1').map(({ outcome }) => outcome.status)).toEqual([
    'refused',
    'refused',
  ]);
  expect(world.heardBy('lead')).toMatch(/absent[^]*\.claude\/agents/);
  expect((await session.review()).files).toEqual([]);
});

test("before approval a sub-agent's changes are put back too", async () => {
  const world = await cast({
    lead: [start('child'), say('Waiting.'), plan({ title: 'Go' })],
    child: [bash('sleep 0.2; touch made'), bash('ls')],
  });
  const session = await world.session();
  const view = await session.send('lead', { mode: 'plan' });
  expect([stateOf(view), view.steps[2]?.response]).toEqual(['waiting', 'README.md']);
  expect((await session.review()).files).toEqual([]);
});

test('sub-agents spend the same budget, and end with the turn', async () => {
  const world = await cast({ lead: [start('child')], child: Array.from({ length: 20 }, () => call('ls')) });
  const view = await (await world.session({ limits: { steps: 5 } })).send('lead');
  expect([stateOf(view), agentOf(view, 'a1').ending?.status, view.steps.length]).toEqual([
    'limit',
    'limit',
    5,
  ]);

  const other = await cast({ lead: [start('child')], child: [bash('echo up; sleep 300')] });
  const session = await other.session();
  await session.command({ type: 'send', text: 'lead' });
  await session.until(({ steps }) => steps[1]?.outcome.outputBytes);
  const stopped = await session.run({ type: 'stop' });
  expect([agentOf(stopped, 'a1').ending?.status, stopped.steps[1]?.outcome.status]).toEqual([
    'stopped',
    'stopped',
  ]);
});
