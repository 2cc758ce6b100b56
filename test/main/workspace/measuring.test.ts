import { execFileSync } from 'node:child_process';
import { cpSync } from 'node:fs';
import { join } from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { afterCommands, filesOf, responsesOf, setUp } from '../../support/harness.ts';
import { commitAll } from '../../support/scratch.ts';
import { bash, call, plan } from '../../support/script.ts';
import { treeOf } from '../../support/tree.ts';

/** Enough files that a quick step is measured by events alone, not by a full scan. */
const BALLAST = Object.fromEntries(Array.from({ length: 3000 }, (_, n) => [`ballast/${n % 30}/${n}`, '']));

test('each step is credited with what it changed, however it did it', async () => {
  const steps: [string, string[]][] = [
    ['echo 1 > a; mkdir -p d/e; echo 2 > d/e/f', ['added a', 'added d/e/f']],
    ['touch a; cp a b; rm b', []],
    ['echo 3 > a', ['modified a']],
    ['touch -r a /tmp/t; echo 4 > a; touch -r /tmp/t a', ['modified a']],
    ['chmod +x a', ['modified a']],
    ['mv d moved', ['deleted d/e/f', 'added moved/e/f']],
    ['echo 5 > moved/e/f', ['modified moved/e/f']],
    ['rm -r moved; mkdir -p moved/e; echo 6 > moved/e/g', ['deleted moved/e/f', 'added moved/e/g']],
    ['echo 7 > moved/e/h', ['added moved/e/h']],
    ['rm -r moved; ln -s /etc moved', ['added moved', 'deleted moved/e/g', 'deleted moved/e/h']],
    ['ln a hard', ['added hard']],
    ['echo 8 >> hard', ['modified a', 'modified hard']],
    ['mkdir shut; echo 9 > shut/x; chmod 000 shut/x shut', ['added shut/x']],
    ["touch $'new\\nline' 'é ü'", ['added new\nline', 'added é ü']],
    ['mkdir -p node_modules/x cache; touch node_modules/x/y cache/{CACHEDIR.TAG,z}', []],
    [
      'python3 -m venv --without-pip tool; touch tool/main.py',
      ['added tool/.gitignore', 'added tool/main.py'],
    ],
    ['truncate -s 300M sparse', ['added sparse']],
  ];
  const { view } = await afterCommands(
    steps.map(([command]) => command),
    BALLAST,
  );
  expect(view.steps.map(({ outcome }) => filesOf(outcome.files))).toEqual(steps.map(([, files]) => files));
  expect(view.timeline.filter(({ type }) => type === 'workspace.changed')).toEqual([]);
});

test('a burst of more events than the kernel queues loses nothing', async () => {
  const { view } = await afterCommands(['mkdir many', 'cd many; seq 12000 | xargs touch', 'rm -r many']);
  expect(view.steps.map(({ outcome }) => outcome.files.length)).toEqual([0, 12_000, 12_000]);
});

test('a write through mmap, which raises no event, is in the checkpoint by the end of the turn', async () => {
  const script = `import mmap; f = open('a', 'r+b'); m = mmap.mmap(f.fileno(), 0); m[0:1] = b'X'; m.flush()`;
  const { review } = await afterCommands([`python3 -Sc "${script}"`], { ...BALLAST, a: 'abc' });
  expect(filesOf((await review()).files)).toEqual(['modified a']);
});

test('what changes between steps is recorded as background', async () => {
  let requests = 0;
  const world = await setUp(async () => {
    if (++requests === 1) return bash('(sleep 0.3; echo late > late.txt) &');
    await new Promise((resolve) => setTimeout(resolve, requests === 2 ? 1500 : 0));
    return requests === 2 ? bash('cat late.txt') : { text: 'Done.' };
  });
  const view = await (await world.session()).send();
  expect(view.steps.map(({ outcome }) => outcome.files)).toEqual([[], []]);
  expect(view.timeline.filter(({ type }) => type === 'workspace.changed')).toMatchObject([
    { data: { steps: [], changes: [{ path: 'late.txt' }] } },
  ]);
});

test('before a plan is approved no change lasts, by any route', async () => {
  const look =
    "find . -path ./.git -prune -o -printf '%P %y %m %s\\n' | grep -v ' d ' | sort | md5sum; find . -path ./.git -prune -o -type d -printf '%P %m\\n' | sort | xargs; cat a.txt; git log --format=%s; git status --short";
  const world = await setUp(
    [
      bash(look),
      call('write', { path: 'a.txt', content: 'by write' }),
      call('edit', { path: 'a.txt', old: 'one', new: 'by edit' }),
      call('python', { code: "import shutil; shutil.rmtree('src')" }),
      bash(
        'echo by-shell > a.txt; mkdir -p new/empty; touch new/x; chmod +x src/b.txt; chmod 500 src; git commit -qam Sneaked',
      ),
      bash('rm -rf .git src a.txt; ln -s /tmp src; mkdir -p a.txt/inner; touch a.txt/inner/x'),
      bash('(sleep 0.5; echo late > a.txt) & setsid -f sh -c "sleep 0.5; echo late > a.txt"'),
      bash(`sleep 1; ${look}`),
      plan({ title: 'Nothing' }),
    ],
    { 'a.txt': 'one\n', 'src/b.txt': 'two\n' },
  );
  commitAll(world.project);
  const session = await world.session();
  const view = await session.send('Study it.', { mode: 'plan' });
  const responses = responsesOf(view);

  expect(responses[7]).toBe(responses[0]);
  expect(responses[1]).toBe(
    'Wrote a.txt (8 B).\n[Put back, since no change lasts before a plan is approved: a.txt]',
  );
  expect(filesOf(view.steps[4]?.outcome.putBack)).toEqual([
    'modified a.txt',
    'added new/x',
    'modified src/b.txt',
  ]);
  expect(responses[6]).toMatch(/background jobs ended with the step/);
  expect(view.steps.flatMap(({ outcome }) => outcome.files)).toEqual([]);
  expect((await session.review()).files).toEqual([]);
});

test('after random file operations, apply makes the project what running them on it would, and undo takes it back', async () => {
  const name = fc.constantFrom('a', 'b', 'c');
  const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((parts) => parts.join('/'));
  const operation = fc.oneof(
    fc.tuple(path, fc.nat(99)).map(([to, n]) => `mkdir -p $(dirname ${to}); echo ${n} >> ${to}`),
    path.map((target) => `rm -rf ${target}`),
    path.map((target) => `[ -f ${target} ] && chmod u+x ${target}`),
    fc.tuple(path, path).map(([from, to]) => `mv -T ${from} ${to}`),
    path.map((target) => `rm -rf ${target}; ln -s nowhere/x ${target}`),
    path.map((target) => `rm -rf ${target}; mkdir -p ${target}; echo fresh > ${target}/a`),
  );
  const commands = await fc.sample(fc.array(operation, { minLength: 1, maxLength: 4 }), {
    seed: 7,
    numRuns: 120,
  });
  const scripts = commands.map((operations) => `umask 022; { ${operations.join('; ')}; } 2>/dev/null; true`);
  const turns = Array.from({ length: 12 }, (_, turn) => scripts.slice(turn * 10, turn * 10 + 10));
  const world = await setUp(
    turns.flatMap((turn) => [...turn.map((script) => bash(script)), { text: 'Done.' }]),
    { ...BALLAST, 'a/a': '1\n', 'a/b/c': '2\n', b: '3\n' },
  );
  const twin = join(world.folder, 'twin');
  cpSync(world.project, twin, { recursive: true });
  const session = await world.session();

  for (const turn of turns) {
    const before = treeOf(world.project);
    const view = await session.send();
    for (const script of turn) execFileSync('bash', ['-c', script], { cwd: twin });
    expect(view.timeline.filter(({ type }) => type === 'workspace.changed')).toEqual([]);
    expect(await session.apply()).toMatchObject({ status: 'applied' });
    expect(treeOf(world.project)).toEqual(treeOf(twin));
    await session.command({ type: 'undo' });
    expect(treeOf(world.project)).toEqual(before);
    await session.apply();
  }
});
