import { expect } from '@playwright/test';
import { bash, call, say } from '../support/script.ts';
import { startSite } from '../support/site.ts';
import { test } from './app.ts';

test('hosts are permitted at the start, with a plan and when asked, and each step shows its traffic', async ({
  launch,
  page,
}) => {
  using given = await startSite();
  using planned = await startSite();
  using asked = await startSite();
  const app = await launch({
    script: [
      call('propose_plan', { summary: 'Fetch.', tasks: [{ title: 'Fetch' }], hosts: [planned.rule] }),
      bash([given.fetch, planned.fetch, asked.fetch, 'curl -s http://example.invalid/'].join('; ')),
      say('Fetched.'),
    ],
  });
  await app.button('Network').click();
  await page.getByLabel('Hosts to permit').fill(given.rule);
  await app.shoot('network-start');
  await app.start('Fetch them.', 'Agent Mode');
  await expect(app.region('Plan')).toContainText(`Hosts: ${planned.rule}Approving the plan grants`);
  await app.button('Approve').click();

  const question = app.region('Held connection');
  await expect(question).toContainText(`${asked.rule}?That is a private address`);
  await expect(app.region('Terminal')).toContainText('from the site');
  await page.keyboard.press('Control+Enter');
  await app.shoot('network-question');
  await app.button('This project').click();
  await expect(question).toContainText('example.invalid:80');
  await app.button('No').click();
  await app.reaches('Done');
  await expect(app.timeline).toContainText('example.invalid:80 refused');

  const network = app.region('Network');
  await expect(network).toContainText(`${planned.rule}session${asked.rule}project`);
  await app.button(`Revoke ${asked.rule}`).click();
  await expect(app.button(`Revoke ${asked.rule}`)).toBeHidden();
  await page.getByLabel('Host to permit').fill(asked.rule);
  await app.button('Permit').click();
  await expect(network).toContainText(`${asked.rule}session`);
  await page.getByLabel('Network mode').selectOption('away');
  await expect(network).toContainText('a new one is refused');
  await app.openStep(2);
  await expect(app.region('Outcome')).toContainText(new RegExp(`${asked.rule} allowed, \\d+ B sent`));
  await app.shoot('network-audit');
});
