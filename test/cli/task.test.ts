import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { MAX_MESSAGE_CHARS } from '../../src/shared/commands.ts';
import { runCli, startCli } from '../support/cli.ts';
import { setUp } from '../support/harness.ts';
import { bash, call, plan, say } from '../support/script.ts';
import { lastSession, runningContainers } from './sandboxes.ts';

const write = (path: string, content = 'text\n') => call('write', { path, content });

test('prints the answer alone on stdout, and says how to apply what changed', async () => {
  const place = await setUp(
    [
      { status: 429, headers: { 'retry-after': '0' } },
      {
        text: 'First a look.',
        calls: [{ name: 'bash', args: { command: 'echo a > a.txt; seq 3 | tee run.log' } }],
      },
      say('The answer.'),
    ],
    { '.gitignore': '*.log\n' },
  );
  const { stdout, stderr, code } = await runCli(place, ['agent', '-p', '- a task that starts with a dash'], {
    input: 'piped context',
  });
  const { sessionId: id } = await lastSession(place);

  expect({ stdout, code }).toEqual({ stdout: 'The answer.\n', code: 0 });
  expect(place.model.requests[0]?.raw).toContain(
    String.raw`- a task that starts with a dash\n\npiped context`,
  );
  expect(stderr).toMatch(
    /limits: 2000 steps.*Trying again.*First a look\.\n⚡ bash echo a.*✓ bash → 3 lines, 5 bytes/s,
  );
  expect(stderr).toContain(`caisson apply ${id}\n`);
  expect(stderr).toContain(`caisson apply ${id} --save run.log`);
  expect(stderr).not.toContain('The answer.');
  expect(existsSync(join(place.project, 'a.txt'))).toBe(false);
});

test('streams the whole trace with --json, through to the apply', async () => {
  const place = await setUp([write('a.txt'), say('Written.')]);
  const { stdout, code } = await runCli(place, ['agent', '-p', '--json', '--apply'], {
    input: 'Write a.txt.',
  });
  const events = stdout
    .trimEnd()
    .split('\n')
    .map((line) => JSON.parse(line));

  expect(code).toBe(0);
  expect(events.map(({ seq }) => seq)).toEqual(events.map((_, index) => index + 1));
  expect(events[0]).toMatchObject({ type: 'session.started', sessionId: expect.any(String) });
  expect(events.at(-1)).toMatchObject({ type: 'apply.finished' });
  expect(readFileSync(join(place.project, 'a.txt'), 'utf8')).toBe('text\n');
});

test('a plan waits with exit 3, and the commands that it prints correct and approve it', async () => {
  const place = await setUp([
    plan({ title: 'Write a.txt', check: 'test -f a.txt' }),
    plan({ title: 'Write b.txt', check: 'test -f b.txt' }, { title: 'Look it over' }),
    write('b.txt'),
    say('Written.'),
    say('All done.'),
  ]);
  const advised = (stderr: string, label: string) =>
    new RegExp(`${label}: caisson (.*)`).exec(stderr)?.[1] ?? '';

  const first = await runCli(place, ['agent', '--plan', '--apply', '-p', 'Write a file.']);
  expect(first).toMatchObject({
    code: 3,
    stdout: expect.stringMatching(/1\. Write a\.txt\n +check: test -f a\.txt/),
  });

  const correct = advised(first.stderr, 'To correct it').split(' ').slice(0, 4);
  const second = await runCli(place, [...correct, 'Call it b.txt.']);
  expect(second).toMatchObject({ code: 3, stdout: expect.stringContaining('Plan, revision 2') });
  expect(place.model.requests[1]?.raw).toContain('Call it b.txt.');

  const third = await runCli(place, [...advised(second.stderr, 'To approve it').split(' '), '--apply']);
  expect(third).toMatchObject({ code: 0, stdout: 'All done.\n' });
  expect(third.stderr).toMatch(/Done.*\n\? Task 2 of 2 is unverified/);
  expect(existsSync(join(place.project, 'b.txt'))).toBe(true);
});

test('a check that keeps failing exits 1, and --apply writes nothing', async () => {
  const place = await setUp([plan({ title: 'Cannot be done', check: 'false' }), write('a.txt')]);
  const result = await runCli(place, ['agent', '--plan', '--yes', '--apply', '-p', 'Try.']);

  expect(result).toMatchObject({ code: 1, stdout: '' });
  expect(result.stderr).toMatch(/Blocked.*still fails.*Nothing was applied/s);
  expect(existsSync(join(place.project, 'a.txt'))).toBe(false);
});

test('a limit exits 3, and --resume --yes extends it', async () => {
  const place = await setUp([bash('echo one'), say('Finished.')]);
  const first = await runCli(place, ['agent', '--max-steps', '1', '--max-tokens', '100k', '-p', 'Go.']);
  expect(first).toMatchObject({ code: 3, stdout: '' });
  expect(first.stderr).toMatch(
    /limits: 1 step, 100k tokens.*To extend it and carry on: caisson agent --resume \w+ -p/s,
  );

  const second = await runCli(place, ['agent', '--resume', 'last', '--yes', '--max-steps', '5']);
  expect(second).toMatchObject({ code: 0, stdout: 'Finished.\n' });
  expect(second.stderr).not.toContain('echo one');
});

test('--apply leaves a file that would run on the host for review, with exit 3', async () => {
  const place = await setUp([write('package.json', '{"scripts": {"postinstall": "echo hi"}}')]);
  const { code, stderr } = await runCli(place, ['agent', '--apply', '-p', 'Go.']);

  expect(code).toBe(3);
  expect(stderr).toMatch(/Nothing was applied.*package\.json: .*caisson diff/s);
  expect(existsSync(join(place.project, 'package.json'))).toBe(false);
});

test('a model that refuses exits 1 with its reason', async () => {
  const place = await setUp([{ status: 400, message: 'No such thing.' }]);
  const result = await runCli(place, ['agent', '-p', 'Go.']);
  expect(result).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/Failed.*No such thing/s),
  });
});

test.each(['SIGINT', 'SIGTERM', 'caisson stop'] as const)('%s stops a run, with exit 130', async (way) => {
  const place = await setUp([bash('sleep 600')]);
  const run = startCli(place, ['agent', '-p', 'Wait.']);
  await expect.poll(run.stderr).toContain('⚡ bash sleep 600');
  if (way === 'caisson stop') expect((await runCli(place, ['stop', 'last'])).stdout).toContain('Stopped');
  else run.child.kill(way);

  expect(await run.ended).toMatchObject({
    code: 130,
    stdout: '',
    stderr: expect.stringContaining('Stopped'),
  });
  const { state, sessionId } = await lastSession(place);
  expect(state).toBe('stopped');
  await expect.poll(() => runningContainers(sessionId)).toBe(0);
});

test('a reader that leaves ends the run quietly, and the session is closed', async () => {
  const gone = Promise.withResolvers<void>();
  const place = await setUp(() => gone.promise.then(() => bash('sleep 600')));
  const run = startCli(place, ['agent', '--json', '-p', 'Wait.']);
  await expect.poll(run.stdout).toContain('model.requested');
  run.child.stdout?.destroy().on('close', gone.resolve);

  const { code, stderr } = await run.ended;
  expect(code).toBe(130);
  expect(stderr).not.toMatch(/EPIPE|Error/);
  expect((await lastSession(place)).state).toBe('stopped');
});

test('a pipe that stays silent does not hold up a task', async () => {
  const place = await setUp([say('Hello.')]);
  const result = await runCli(place, ['agent', '-p', 'Greet.'], { input: { open: true } });
  expect(result).toMatchObject({
    code: 0,
    stdout: 'Hello.\n',
    stderr: expect.stringContaining('going on without it'),
  });
});

test('too much input is refused before it ends', async () => {
  const place = await setUp();
  const run = startCli(place, ['agent', '-p', 'Read.'], { input: { open: true } });
  run.child.stdin?.write('x'.repeat(MAX_MESSAGE_CHARS + 1));

  expect(await run.ended).toMatchObject({ code: 2, stderr: expect.stringContaining('Put it in a file') });
  expect(place.model.requests).toEqual([]);
});
