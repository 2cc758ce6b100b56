import { expect, test } from 'vitest';
import { filesOf, responsesOf, setUp } from '../../support/harness.ts';
import { bash, call, say, toolNamesOf } from '../../support/script.ts';

const run = (code: string, timeout?: number) => call('python', { code, timeout });
const FRESH = '[a new interpreter: no variables are set yet]';

test('Python is the only tool, and keeps its state through errors, timeouts and turns', async () => {
  const world = await setUp(
    [
      run('import local, subprocess\nx = local.START'),
      run('x += 1\nx'),
      run('def fail():\n    return 1 / 0\nfail()'),
      run('1 +'),
      run("subprocess.run('echo from a child; touch made', shell=True); None"),
      run("subprocess.run(['sleep', '300'])", 1),
      run('input()'),
      bash('ls'),
      say('Done.'),
      run("print(x, subprocess.run(['pgrep', 'sleep']).returncode); raise SystemExit(4)"),
      run('import os; os._exit(0)'),
      run("'x' in globals()"),
    ],
    { 'local.py': 'START = 41' },
  );
  const session = await world.session({ prime: true, agent: { name: 'evaluator' } });
  await session.send();
  const view = await session.send();

  expect(toolNamesOf(world.model.requests[0])).toEqual(['python']);
  expect(responsesOf(view)).toEqual([
    FRESH,
    '42',
    expect.stringMatching(
      /^Traceback.*\n {2}File "<call 3>", line 3[^]*return 1 \/ 0[^]*ZeroDivisionError.*\n\[exit code 1\]$/,
    ),
    expect.stringContaining('SyntaxError'),
    'from a child',
    expect.stringContaining('[killed after 1 s'),
    expect.stringContaining('EOFError'),
    'You have no tool "bash". Yours are: python.',
    '42 1\n[exit code 4]',
    '[the interpreter ended, and its variables are gone]\n[exit code 1]',
    `${FRESH}\nFalse`,
  ]);
  expect(filesOf(view.steps[4]?.outcome.files)).toEqual(['added made']);
});

test('code that ignores the interrupt is ended all the same', async () => {
  const world = await setUp([
    run('import signal, time\nsignal.signal(2, signal.SIG_IGN)\ntime.sleep(300)', 1),
    run('1 + 1'),
  ]);
  expect(responsesOf(await (await world.session({ prime: true })).send())[1]).toBe(`${FRESH}\n2`);
});

test('--prime gives way to a denial, and cannot plan', async () => {
  const world = await setUp();
  await expect(
    world.session({ prime: true, agent: { prompt: '---\ndisallowed_tools: python\n---\nHi.' } }),
  ).rejects.toThrow('disallows');
  await expect((await world.session({ prime: true })).send('Go.', { mode: 'plan' })).rejects.toThrow(
    'only tool',
  );
});

test('the waiting interpreter is not a job that excuses repeated failures', async () => {
  const view = await (await (await setUp(Array(9).fill(run('1 / 0')))).session({ prime: true })).send();
  expect([view.turn?.ending?.status, view.steps.length]).toEqual(['blocked', 5]);
});
