import { expect } from '@playwright/test';
import { bash, call, lastMessageOf, say } from '../support/script.ts';
import { test } from './app.ts';

test('questions, todos and a goal', async ({ launch, page }) => {
  const todos = [
    { text: 'Ask about the look', status: 'done' },
    { text: 'Paint the page', status: 'active' },
  ];
  const questions = [
    { question: 'Which colour?', options: ['Red', 'Blue'] },
    { question: 'Which parts?', options: ['Header', 'Body', 'Footer'], multiple: true },
  ];
  const app = await launch({
    script: [
      call('todos', { todos }),
      call('ask_user_question', { questions }),
      say('Noted.'),
      bash('sleep 600'),
      bash('touch painted'),
      call('finish_goal', { status: 'complete', reason: 'It is painted.' }),
    ],
  });
  await app.start('Restyle the page');
  await app.reaches('Waiting for you');
  await expect(app.region('Todos').getByRole('listitem')).toHaveText(todos.map(({ text }) => text));
  await page.getByLabel('Blue').check();
  await expect(app.button('Answer')).toBeDisabled();
  await page.getByLabel('Header').check();
  await page.getByLabel('Footer').check();
  await page.getByLabel('Your own words').last().fill('The logo');
  await app.shoot('question');
  await app.button('Answer').click();
  await app.reaches('Done');
  expect(JSON.parse(lastMessageOf(app.model.requests[2]))).toMatchObject([
    { answer: ['Blue'] },
    { answer: ['Header', 'Footer', 'The logo'] },
  ]);

  await app.button('Set a goal').click();
  await page.keyboard.type('Paint it');
  await page.getByLabel('Check that must').fill('test -e painted');
  await page.getByLabel('Tokens').fill('100k');
  await page.keyboard.press('Enter');
  await expect(app.region('Terminal')).toContainText('sleep 600');
  await expect(page.getByRole('dialog')).toHaveCount(0);
  await app.button('Pause the goal').click();
  await expect(app.region('Goal')).toContainText(/Paused · .* \/ 100k tokens/);
  await app.button('Resume the goal').click();
  await expect(app.region('Goal')).toContainText(/Complete.*It is painted\./);
  await app.reaches('Done');
  await app.button('Clear the goal').click();
  await expect(app.region('Goal')).not.toContainText('Paint it');
  await app.openTab('Audit');
  await expect(page.locator('footer')).toContainText('1/2 Paint the page');
});

test('sub-agents and monitors are watched, steered and stopped', async ({ launch, page }) => {
  const start = {
    calls: [
      { name: 'subagent', args: { task: 'Survey the docs' } },
      { name: 'subagent', args: { task: 'Survey the tests' } },
      { name: 'monitor', args: { command: 'echo listening; sleep 600' } },
    ],
  };
  const app = await launch({
    script({ raw }) {
      if (raw.includes('Split the work')) return raw.includes('Survey the docs') ? say('Waiting.') : start;
      return raw.includes('Only the README') ? say('The README is fine.') : bash('read -p "Go on? "');
    },
  });
  await app.start('Split the work');
  const fleet = app.region('Sub-agents');
  await expect(fleet.getByRole('img', { name: 'Running' })).toHaveCount(2);
  await expect(app.timeline).toContainText('Monitor m3: listening');
  await app.shoot('fleet');

  await fleet.getByRole('link', { name: 'Survey the docs' }).click();
  await expect(app.timeline).not.toContainText('Split the work');
  await app.send('Only the README');
  await expect(app.region('Terminal').locator('.xterm-rows')).toContainText('Go on?');
  await app.shoot('subagent');
  await app.region('Terminal').locator('.xterm').click();
  await page.keyboard.press('Enter');
  await expect(app.timeline).toContainText('The README is fine.');

  await app.button('Main agent').click();
  await app.button('Stop a2').click();
  await expect(app.timeline).toContainText('Sub-agent a2: Stopped');
  await app.button('Stop m3').click();
  await app.reaches('Done');
  await expect(app.timeline).toContainText('From a1: [finished] The README is fine.');
});
