import { writeFileSync } from 'node:fs';
import { expect } from '@playwright/test';
import { test } from './app.ts';

/** Says what came of reaching its own server and Caisson's, and which tries the policy stopped. */
const pageProbing = (caisson: string) => `<!doctype html><ul></ul><script type="module">
const say = (text) => document.querySelector('ul').append(Object.assign(document.createElement('li'), { textContent: text }));
addEventListener('securitypolicyviolation', ({ blockedURI }) => say('policy: ' + new URL(blockedURI).protocol));
say('opener: ' + opener);
say('own: ' + await (await fetch('/own.txt')).text());
say('fetch: ' + await fetch('http://${caisson}/', { mode: 'no-cors' }).then(() => 'reached', () => 'failed'));
const socket = new WebSocket('ws://${caisson}/api');
socket.onopen = () => say('socket: reached');
socket.onerror = () => say('socket: failed');
</script>`;

test("a preview opens on a click, runs, and cannot reach Caisson's own server", async ({
  launch,
  page,
  context,
}) => {
  const app = await launch({ files: { 'own.txt': 'served' } });
  writeFileSync(app.pathOf('index.html'), pageProbing(new URL(app.url).host));
  await app.button('Run a command').click();
  await page.getByRole('textbox', { name: 'Command' }).fill('python3 -m http.server 8000');
  await app.button('Run').click();
  await expect(app.button('Port 8000')).toBeVisible();
  await app.shoot('preview');
  expect(context.pages()).toHaveLength(1);

  const [preview] = await Promise.all([context.waitForEvent('page'), app.button('Port 8000').click()]);
  await expect
    .poll(async () => (await preview.getByRole('listitem').allTextContents()).sort())
    .toEqual([
      'fetch: failed',
      'opener: null',
      'own: served',
      'policy: http:',
      'policy: ws:',
      'socket: failed',
    ]);

  await page.reload();
  await expect(app.button('Port 8000')).toBeVisible();
  expect(context.pages()).toHaveLength(2);
  await app.button('Stop').click();
  await expect(app.button('Port 8000')).toBeHidden();
});
