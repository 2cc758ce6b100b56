import { randomBytes } from 'node:crypto';
import { join } from 'node:path';
import Docker from 'dockerode';
import { expect, onTestFinished, test } from 'vitest';
import { openCaisson } from '../../../src/main/api/caisson.ts';
import { tarOf } from '../../../src/main/sandbox/engine.ts';
import { nodeFromImage } from '../../../src/main/sandbox/guest-node.ts';
import { filesOf, responsesOf, setUp } from '../../support/harness.ts';
import { commitAll, ofSession, removeSandboxes, ROOT } from '../../support/scratch.ts';
import { bash, plan, say } from '../../support/script.ts';

const docker = new Docker();
const containersOf = (id: string) => docker.listContainers({ all: true, ...ofSession(id) });

test('closing a session ends its container; files, dependencies and home are there on resume', async () => {
  const world = await setUp([
    bash(
      'mkdir node_modules; echo dep > node_modules/x; echo home > ~/note; echo new > new.txt; sleep 300 &',
    ),
    say('Done.'),
    bash('cat node_modules/x ~/note new.txt; pgrep sleep'),
  ]);
  const first = await world.session();
  expect(filesOf((await first.send()).steps[0]?.outcome.files)).toEqual(['added new.txt']);
  expect(await containersOf(first.id)).toHaveLength(1);
  await first.close();
  await expect.poll(() => containersOf(first.id)).toEqual([]);

  const view = await world.open().attach(first.id).send();
  expect(responsesOf(view)[1]).toBe('dep\nhome\nnew\n[exit code 1]');
  expect(view.timeline.filter(({ type }) => type === 'workspace.changed')).toEqual([]);
});

test('with its volume gone, a session goes on from its checkpoint, commits included', async () => {
  const world = await setUp([
    bash(
      'echo new > new.txt; chmod +x new.txt; ln -s new.txt link; git add -A; git commit -qm Second; rm README.md',
    ),
    say('Done.'),
    bash('git log --format=%s; git status --short; test -x link && cat link'),
  ]);
  commitAll(world.project, 'First');
  const first = await world.session();
  await first.send();
  await first.close();
  await removeSandboxes(world.home);
  expect((await docker.listVolumes(ofSession(first.id))).Volumes).toEqual([]);

  const view = await world.open().attach(first.id).send();
  expect(responsesOf(view)[1]).toBe('Second\nFirst\n D README.md\nnew');
});

test('a container killed mid-step leaves that outcome unknown, and the next step gets a new one', async () => {
  const world = await setUp([bash('echo half > half.txt; echo running; sleep 300'), bash('cat half.txt')]);
  const session = await world.session();
  await session.command({ type: 'send', text: 'Run.' });
  await session.until((view) => view.steps[0]?.outcome.outputBytes);
  await docker.getContainer((await containersOf(session.id))[0]!.Id).kill();
  const view = await session.settled();

  expect(view.steps.map(({ outcome }) => outcome.status)).toEqual(['unknown', 'ok']);
  expect(responsesOf(view)).toEqual([
    expect.stringMatching(/^The sandbox ended: its container was stopped/),
    'half',
  ]);
  expect(view.turn?.ending?.status).toBe('done');
  expect(filesOf((await session.review()).files)).toEqual(['added half.txt']);
});

test('what an analysis step had changed when its container died is put back, whatever follows it', async () => {
  const world = await setUp([
    bash('rm README.md; echo running; sleep 300'),
    plan({ title: 'Look' }),
    bash('ls'),
  ]);
  const session = await world.session();
  await session.command({ type: 'send', text: 'Run.', mode: 'plan', autoApprove: true });
  await session.until((view) => view.steps[0]?.outcome.outputBytes);
  await docker.getContainer((await containersOf(session.id))[0]!.Id).kill();
  expect(responsesOf(await session.until((view) => view.turn?.ending))[2]).toBe('README.md');
  expect((await session.review()).files).toEqual([]);
});

test('with no engine there is no run, no model call and no session', async () => {
  const world = await setUp();
  Object.assign(world.env, { DOCKER_HOST: `unix://${join(world.folder, 'absent.sock')}` });
  const { api, create } = world.open();
  await expect(create()).rejects.toMatchObject({
    code: 'usage',
    message: expect.stringMatching(/^Docker does not answer at .*absent\.sock \(ENOENT\)\. Start Docker/),
  });
  expect(world.model.requests).toEqual([]);
  expect(await api.sessions.list({})).toEqual([]);
});

test('an image that the engine lacks is named, not pulled', async () => {
  const world = await setUp();
  const caisson = openCaisson({
    root: ROOT,
    presence: 'none',
    env: { ...world.env, CAISSON_IMAGE: 'caisson-test-absent' },
  });
  onTestFinished(() => caisson.close());
  await expect(caisson.api.sessions.create({ project: world.project })).rejects.toThrow(
    'docker pull caisson-test-absent',
  );
});

test("a host with no Linux Node of its own takes the guest's from an image", async () => {
  const bytes = randomBytes(300_000);
  const name = `caisson-test-node-${randomBytes(4).toString('hex')}`;
  const log = await docker.importImage(await tarOf([{ name: 'usr/local/bin/node', bytes, mode: 0o755 }]), {
    repo: name,
  });
  for await (const _ of log);
  onTestFinished(() => docker.getImage(name).remove());
  expect((await nodeFromImage(docker, name, () => {})).equals(bytes)).toBe(true);
});
