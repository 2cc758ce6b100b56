import Docker from 'dockerode';
import { expect, test } from 'vitest';
import { describeStatus } from '../../../src/shared/format.ts';
import { parseResource } from '../../../src/shared/resource-text.ts';
import type { Resources } from '../../../src/shared/resources.ts';
import { runCli } from '../../support/cli.ts';
import { responsesOf, setUp } from '../../support/harness.ts';
import { ofSession } from '../../support/scratch.ts';
import { bash, say } from '../../support/script.ts';

const MB = 1024 ** 2;
const SMALL = { memory: 128 * MB, cpus: 1, processes: 64, disk: 50 * MB };
const FORK_BOMB = 'bomb() { bomb | bomb & }; bomb 2>/dev/null';

/** Runs the commands in a small sandbox, and checks that the turn outlives them. */
async function inSmallSandbox(script: Parameters<typeof setUp>[0], resources: Partial<Resources> = {}) {
  const world = await setUp(script);
  const session = await world.session({ resources: { ...SMALL, ...resources } });
  const view = await session.send();
  expect(view.turn?.ending).toEqual({ status: 'done' });
  return { responses: responsesOf(view), outcomes: view.steps.map(({ outcome }) => outcome) };
}

test('a memory hog is killed and named, even when its command exits 0', async () => {
  const hog = `python3 -c 'x = b"x" * 400_000_000'`;
  const { responses, outcomes } = await inSmallSandbox([bash(hog), bash(`${hog}; true`), bash('echo alive')]);
  expect(responses[0]).toContain('[killed: out of memory at 128 MB]');
  expect(outcomes.map(describeStatus)).toEqual([
    'exit 137, killed: out of memory at 128 MB',
    'exit 0, killed: out of memory at 128 MB',
    'exit 0',
  ]);
  expect(responses[2]).toBe('alive');
});

test('a fork bomb is ended and named, and leaves nothing running', async () => {
  const { responses, outcomes } = await inSmallSandbox([
    bash(`${FORK_BOMB}; while :; do read -t 1 <> <(:); done 2>/dev/null`, 60),
    bash('(( $(ls /proc | grep -c "^[0-9]") < 12 )) && echo calm'),
  ]);
  expect(responses[0]).toContain('[killed: too many processes at 64. All running commands');
  expect(outcomes[0]).toMatchObject({ status: 'failed', limit: { name: 'processes', value: 64 } });
  expect(responses[1]).toBe('calm');
});

test('a fork bomb that goes off between steps is ended, and the next step is told', async () => {
  const world = await setUp([
    bash(`(until [ -e /tmp/go ]; do sleep 0.05; done; ${FORK_BOMB}; sleep 300) &`),
    say('Lit.'),
    bash('echo alive'),
  ]);
  const session = await world.session({ resources: SMALL });
  await session.send();
  const docker = new Docker();
  const container = docker.getContainer((await docker.listContainers(ofSession(session.id)))[0]!.Id);
  await (await container.exec({ Cmd: ['touch', '/tmp/go'] })).start({ Detach: true });
  const commandsLeft = async () => {
    const { Processes } = (await container.top()) as { Processes: string[][] };
    return Processes.filter((row) => row.at(-1)?.includes('/command-1;')).length;
  };
  await expect.poll(commandsLeft).toBe(0);

  const { steps } = await session.send();
  expect(steps[1]?.response).toMatch(
    /^alive\n\[before this step, a background job was killed: too many processes at 64/,
  );
  expect(describeStatus(steps[1]!.outcome)).toBe('exit 0');
});

test('filling the disk is stopped wherever it is written, and the agent can tidy up', async () => {
  const trickle = 'for i in {1..40}; do head -c 4M /dev/zero; sleep 0.02; done';
  const { responses, outcomes } = await inSmallSandbox([
    bash(`(${trickle}; sleep 300) > /tmp/hog`, 60),
    bash('echo small > note.txt; rm /tmp/hog'),
    bash(`mkdir ~/hidden; exec 3> ~/hidden/hog; chmod 0 ~/hidden; (${trickle}; sleep 300) >&3`, 60),
    bash('chmod 700 ~/hidden; rm -r ~/hidden'),
    bash(`exec 3> unlinked; rm unlinked; (${trickle}; sleep 300) >&3`, 60),
    bash('mkdir node_modules; head -c 30M /dev/zero > node_modules/a; ln node_modules/a node_modules/b'),
  ]);
  const killed = 'exit 137, killed: disk use over 50 MB';
  expect(outcomes.map(describeStatus)).toEqual([killed, 'exit 0', killed, 'exit 0', killed, 'exit 0']);
  expect(responses[0]).toContain('Delete files in /workspace, ~ or /tmp');
});

test('output is cut at its limit, and a step that timed out names the CPU limit that slowed it', async () => {
  const { responses, outcomes } = await inSmallSandbox(
    [bash('yes'), bash('yes >/dev/null & yes >/dev/null', 1.5)],
    {
      output: 64 * 1024,
      cpus: 0.25,
    },
  );
  expect(outcomes[0]).toMatchObject({ status: 'failed', outputBytes: 64 * 1024 });
  expect(responses[0]).toMatch(/\[killed: output over 64 KB\]$/);
  expect(describeStatus(outcomes[1]!)).toBe('timeout, slowed by the limit of 0.25 CPUs');
});

test('new limits wait for background jobs, then hold from the next turn', async () => {
  const limit = 'cat /sys/fs/cgroup/pids.max /sys/fs/cgroup/pids/pids.max 2>/dev/null; true';
  const world = await setUp([
    bash('sleep 300 &'),
    say('Started.'),
    bash(`pkill sleep; while pgrep sleep >/dev/null; do :; done; ${limit}`),
    say('Ended.'),
    bash(limit),
  ]);
  const session = await world.session({ resources: SMALL });
  await session.send();
  await session.command({ type: 'configure', resources: { processes: 100 } });
  await session.send();
  const view = await session.send();
  expect(responsesOf(view).slice(1)).toEqual(['64', '100']);
  expect(view.resources).toMatchObject({ ...SMALL, processes: 100 });
  await expect(session.command({ type: 'configure', resources: { memory: 1 } })).rejects.toThrow(
    '128 MB or more',
  );
});

test('the command line sets limits, shows the one that was hit, and refuses one that cannot work', async () => {
  const world = await setUp([bash('yes')]);
  const run = await runCli(world, ['agent', '-p', 'Go.', '--max-output', '2k', '--max-memory', '256M']);
  expect(run.stderr).toMatch(/✗ bash → exit \d+, killed: output over 2 KB/);
  const { stdout } = await runCli(world, ['steps', 'last', '1', '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ outcome: { limit: { name: 'output', value: 2048 } } });
  expect(await runCli(world, ['agent', '-p', 'Go.', '--max-memory', '512'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('a size of 128 MB or more'),
  });
});

test('limits are read as people write them', () => {
  expect(['512M', '512 mb', '.5GiB'].map((text) => parseResource('memory', text))).toEqual(
    Array(3).fill(512 * MB),
  );
  expect(parseResource('cpus', '0.5')).toBe(0.5);
  for (const text of ['', '-1', '64.5', '1k', 'many'])
    expect(() => parseResource('processes', text)).toThrow('whole number from 64');
});
