import { existsSync } from 'node:fs';
import { expect } from '@playwright/test';
import { startBuildingEngine } from '../cli/building-engine.ts';
import { bash, call, lastMessageOf, plan, say } from '../support/script.ts';
import { STRICT_MODELS } from '../support/strict-providers/index.ts';
import { test } from './app.ts';

test('an agent by path, files to copy in, approval in advance, and the limits', async ({ launch, page }) => {
  const app = await launch({
    files: {
      '.gitignore': 'data/\n',
      '.env': 'A=secret\n',
      'data/a.txt': 'included\n',
      'agents/terse.md': 'You are terse.\n',
    },
    script: [
      bash('cat data/a.txt .env'),
      plan({ title: 'Nothing', check: 'true' }),
      say('Ready.'),
      bash('cat .env'),
      bash('true'),
      bash('true'),
    ],
  });
  await page.getByRole('button', { name: /^Agent: / }).click();
  await page.getByLabel('path of a definition').fill('agents/terse.md');
  await app.button('Use file').click();
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await page.getByText('Limits and files').click();
  await page.getByLabel('files to copy in').fill('data/**');
  await page.getByLabel('Approve plans without asking').check();
  await app.shoot('options');
  await app.start('Look', 'Agent Mode');
  await app.reaches('Done');
  await expect(app.timeline).toContainText('Approved without asking');
  expect(app.model.requests[0]?.raw).toContain('You are terse.');
  expect(lastMessageOf(app.model.requests[1])).toMatch(/included\n.*\.env: No such file/);

  await app.button('Limits and files').click();
  await page.getByLabel('Steps').fill('2');
  await page.getByLabel('files to copy in').fill('.env');
  await app.shoot('limits');
  await app.button('Save').click();
  await app.button('Direct').click();
  await app.send('Again');
  await expect(app.button('Extend and continue')).toBeVisible();
  expect(app.model.requests.at(-1)?.raw).toContain('A=secret');
});

test('only the ignored results that are ticked are saved', async ({ launch, page }) => {
  const app = await launch({
    files: { '.gitignore': '*.log\n' },
    script: [bash(`mkdir sub; touch a.log sub/a.log '*.log' b.log '[b] ?.log'`), say('Made.')],
  });
  await app.start('Make logs');
  await app.reaches('Done');
  await app.openTab('Review');
  await page.getByLabel('Save a.log').check();
  await page.getByLabel('Save *.log').check();
  await page.getByLabel('Save [b] ?.log').check();
  await app.button('Apply').click();
  await expect(page.getByText(/^Applied \d/)).toBeVisible();
  const saved = ['a.log', '*.log', '[b] ?.log', 'sub/a.log', 'b.log'].filter((path) =>
    existsSync(app.pathOf(path)),
  );
  expect(saved).toEqual(['a.log', '*.log', '[b] ?.log']);
});

test('the demo draws another CSV', async ({ launch, page }) => {
  const app = await launch({ files: { 'rain.csv': 'day,rain\nMon,3\nTue,9\nWed,1\n' } });
  await page.getByText('With your own CSV').click();
  await page.getByLabel("The CSV's path").fill('absent.csv');
  await app.button('Run the demo').click();
  await expect(page.getByRole('alert')).toContainText('There is no file');
  await page.getByLabel("The CSV's path").fill('rain.csv');
  await app.button('Run the demo').click();
  await app.button('Approve').click();
  await app.reaches('Done');
  await app.shoot('own-csv');
  await app.openStep(1);
  await expect(page.getByRole('article')).toContainText('Tue,9');
});

test('the audit shows an image that was read, and marks steps that overlapped', async ({ launch, page }) => {
  const start = {
    calls: ['one', 'two'].map((name) => ({ name: 'subagent', args: { task: `Child ${name}` } })),
  };
  const draw = `python3 -c "from PIL import Image; Image.new('RGB', (90, 60), 'red').save('a.png')"`;
  const main = [bash(draw), call('read', { path: 'a.png' }), start];
  const app = await launch({
    env: ({ env }) => ({ ...env, CAISSON_MODEL: STRICT_MODELS.anthropic }),
    script({ raw }) {
      if (raw.includes('Split the work')) return main.shift() ?? say('Waiting.');
      const name = raw.includes('Child one') ? 'one' : 'two';
      const meet = `touch ${name}; until [ -e one -a -e two ]; do sleep 0.1; done`;
      return raw.includes('touch ') ? say('Met.') : bash(meet);
    },
  });
  await app.start('Split the work');
  await app.reaches('Done');
  await app.openStep(2);
  await expect(page.getByRole('img', { name: 'What the model saw' })).toHaveJSProperty('naturalWidth', 90);
  await app.shoot('image');
  await app.openStep(6);
  await expect(page.getByRole('article')).toContainText('shared: another step ran meanwhile');
  await app.shoot('shared');
});

test('the build of the image shows its progress, and why it failed', async ({ launch, page }) => {
  const engine = await startBuildingEngine();
  try {
    const app = await launch({
      env: ({ env }) => ({ ...env, ...engine.env, CAISSON_MODEL: STRICT_MODELS.compatible }),
    });
    await expect(app.button('Build now')).toBeVisible();
    await app.start('Go');
    await expect(page.getByText('Step 2/5 : RUN apt-get update')).toBeVisible();
    await app.shoot('building');
    await page.goBack();
    await app.button('Build now').click();
    await expect(page.getByText('Waiting for the build')).toBeVisible();
    engine.fail('no space left');
    await expect(page.getByRole('alert')).toContainText('could not be built: no space left');
  } finally {
    engine.close();
  }
});
