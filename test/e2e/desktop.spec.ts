import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { _electron, expect, test } from '@playwright/test';
import { makeScratch, ROOT } from '../support/scratch.ts';

// Importing `electron` would start a download.
const PACKAGE = join(ROOT, 'node_modules/electron');
const PATH_FILE = join(PACKAGE, 'path.txt');
const binary = existsSync(PATH_FILE) ? join(PACKAGE, 'dist', readFileSync(PATH_FILE, 'utf8')) : '';

const display = Object.fromEntries(
  Object.entries(process.env).filter(([name]) =>
    /^(DISPLAY|WAYLAND_DISPLAY|XAUTHORITY|XDG_RUNTIME_DIR)$/.test(name),
  ),
) as Record<string, string>;

test('the real Electron window runs the demo', async () => {
  test.skip(!existsSync(binary), "Electron's binary is not installed: npx install-electron");
  test.skip(
    process.platform === 'linux' && !display.DISPLAY && !display.WAYLAND_DISPLAY,
    'There is no display.',
  );

  const scratch = makeScratch();
  const desktop = await _electron.launch({
    executablePath: binary,
    // Chromium refuses to start as root with its sandbox on.
    args: [...(process.getuid?.() === 0 ? ['--no-sandbox'] : []), ROOT],
    env: { ...scratch.env, ...display },
  });
  try {
    const page = await desktop.firstWindow();
    await page.getByRole('button', { name: 'Run the demo' }).click();
    expect(page.url()).toMatch(/^caisson:\/\/app\//);
    expect(await page.evaluate('[typeof require, typeof process]')).toEqual(['undefined', 'undefined']);
    await page.getByRole('button', { name: 'Approve' }).click();
    await expect(page.getByRole('status', { name: 'State' })).toHaveText('Done');
    await expect(page.getByRole('img', { name: 'chart.png' })).toBeVisible();
  } finally {
    await desktop.close();
    await scratch.remove();
  }
});
