import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { join } from 'node:path';
import Docker from 'dockerode';
import { expect, onTestFinished, test } from 'vitest';
import { stateOf } from '../../../src/shared/session-view.ts';
import { filesOf, outputOf, responsesOf, setUp } from '../../support/harness.ts';
import { ofSession } from '../../support/scratch.ts';
import { bash, lastMessageOf, plan, say } from '../../support/script.ts';
import { serveHttp } from '../../support/servers.ts';
import { STRICT_MODELS, type Turn } from '../../support/strict-providers/index.ts';

async function runElsewhere(script: Turn[], mode = 'direct', model = STRICT_MODELS.compatible) {
  const world = await setUp(script);
  const owner = spawn(
    process.execPath,
    [
      '--experimental-strip-types',
      '--no-warnings',
      join(import.meta.dirname, 'owner-process.ts'),
      world.project,
      mode,
    ],
    {
      env: { ...world.env, CAISSON_MODEL: model },
      stdio: ['pipe', 'pipe', 'inherit'],
    },
  );
  const exited = once(owner, 'exit');
  const kill = async () => {
    owner.kill('SIGKILL');
    await exited;
  };
  onTestFinished(kill);
  const id = String(await once(owner.stdout, 'data')).trim();
  return { ...world, ...world.open().attach(id), kill };
}

const containersOf = (id: string) => new Docker().listContainers({ all: true, ...ofSession(id) });

test('after kill -9 the container is gone, the step is unknown, and it is not run again', async () => {
  const commands = ['echo once >> count; echo partial; sleep 300', 'touch never'];
  const session = await runElsewhere(
    [
      bash('touch finished'),
      { calls: commands.map((command) => ({ name: 'bash', args: { command } })) },
      bash('ls; cat count'),
    ],
    'direct',
    STRICT_MODELS.anthropic,
  );
  await session.until(({ steps }) => steps[1]?.outcome.outputBytes);
  await session.kill();
  await expect.poll(() => containersOf(session.id)).toEqual([]);

  expect(await session.api.sessions.list({})).toMatchObject([{ state: 'interrupted' }]);
  const steps = await session.api.steps.list({ id: session.id });
  expect(steps.map(({ outcome }) => outcome.status)).toEqual(['ok', 'unknown', 'refused']);
  expect((await outputOf(session.api, session.id, 2)).toString()).toBe('partial\r\n');

  const view = await session.run({ type: 'resume' });
  expect([stateOf(view), responsesOf(view)[3]]).toEqual(['done', 'README.md  count  finished\nonce']);
  expect(filesOf((await session.review()).files)).toEqual(['added count', 'added finished']);
});

test('what an analysis step had changed when its owner died is put back', async () => {
  const session = await runElsewhere(
    [bash('rm README.md; touch stray; echo up; sleep 300'), bash('ls'), plan({ title: 'Go' })],
    'plan',
  );
  await session.until(({ steps }) => steps[0]?.outcome.outputBytes);
  await session.kill();
  expect(responsesOf(await session.run({ type: 'resume' }))[1]).toBe('README.md');
  expect((await session.review()).files).toEqual([]);
});

test('another process follows a run, and approves, steers, stops and applies through its owner', async () => {
  const session = await runElsewhere(
    [plan({ title: 'Go' }), bash('touch made; echo up; sleep 300'), say('Fine.')],
    'plan',
  );
  expect(stateOf(await session.settled())).toBe('waiting');
  await session.command({ type: 'approve', revision: 1 });
  await session.until(({ steps }) => steps[1]?.outcome.outputBytes);
  await session.command({ type: 'send', text: 'From the other window.' });
  await expect(session.apply()).rejects.toMatchObject({
    code: 'waiting',
    message: expect.stringContaining('middle of a turn'),
  });
  expect(stateOf(await session.run({ type: 'stop' }))).toBe('stopped');
  expect(await session.apply()).toMatchObject({ files: [{ path: 'made' }] });

  const [container] = await containersOf(session.id);
  expect(stateOf(await session.run({ type: 'resume' }))).toBe('done');
  expect(lastMessageOf(session.model.requests[2])).toContain('From the other window.');
  expect(await containersOf(session.id)).toMatchObject([{ Id: container?.Id }]);
});

test('a run set going by a script does not wait for keys, even if the app owns the session', async () => {
  const world = await setUp([say('Hello.'), bash('[ -t 0 ] || echo unattended')]);
  const inApp = await world.open('terminal').create();
  await inApp.send();
  expect(responsesOf(await world.open('none').attach(inApp.id).send())).toEqual(['unattended']);
});

test('a held connection can be decided from another process, and lapses with a stop', async () => {
  const { port } = await serveHttp();
  const get = bash(`curl -s --noproxy '' http://127.0.0.1:${port}/`);
  const world = await setUp([get, get]);
  const owner = await world.open('prompt').create();
  const other = world.open('prompt').attach(owner.id);
  const [first] = (await owner.send()).network.requests;
  expect(await other.api.sessions.list({})).toMatchObject([{ state: 'waiting' }]);
  await other.command({ type: 'host', id: first!.id, decision: 'once' });
  const [second] = (await other.until(({ steps, network }) => steps.length === 2 && network.requests[0]))
    .network.requests;

  const view = await other.run({ type: 'stop' });
  expect([stateOf(view), view.network.requests, responsesOf(view)[0]]).toEqual(['stopped', [], 'hello']);
  expect(view.steps[1]?.outcome).toMatchObject({ status: 'stopped', network: [{ allowed: false }] });
  await expect(other.command({ type: 'host', id: second!.id, decision: 'session' })).rejects.toThrow(
    'no longer waiting',
  );
});

test("a dead owner's ports are no longer listed", async () => {
  const session = await runElsewhere([bash('python3 -m http.server 8000')]);
  await session.until(({ network }) => network.ports.length > 0);
  await session.kill();
  expect((await session.settled()).network.ports).toEqual([]);
});

test('a session is found by the start of its id, or as the last of its project', async () => {
  const world = await setUp();
  const { api, create, attach } = world.open();
  await expect(api.sessions.find({ id: 'last' })).rejects.toThrow('no sessions yet');
  const mine = await create();
  await mine.send();
  const other = await api.sessions.create({ project: world.folder });
  await attach(other).send();
  await create();

  expect(await api.sessions.find({ id: mine.id.slice(0, 8).toUpperCase() })).toBe(mine.id);
  expect(await api.sessions.find({ id: 'last', project: world.project })).toBe(mine.id);
  expect(await api.sessions.find({ id: 'last' })).toBe(other);
  await expect(api.steps.list({ id: '../x' })).rejects.toMatchObject({ code: 'usage' });
  await expect(mine.send('  ')).rejects.toMatchObject({ code: 'usage', message: 'The message is empty.' });
  await expect(api.sessions.create({ project: join(world.folder, 'absent') })).rejects.toThrow(
    'There is no folder',
  );
});
