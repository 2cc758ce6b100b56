import { readFileSync } from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import type { Step } from '../../src/shared/session-view.ts';
import { runCli } from '../support/cli.ts';
import { makeScratch } from '../support/scratch.ts';

test('the demo needs no key, repairs a failing check, and draws the CSV that it is given', async () => {
  const place = makeScratch({ 'rain.csv': 'day,rain\nMon,3\nTue,9\nWed,1\n' });
  onTestFinished(() => place.remove());

  const { stdout, stderr, code } = await runCli(place, ['demo']);
  expect(code).toBe(0);
  expect(stderr).toContain('replies are scripted');
  const picture = readFileSync(stdout.trim());
  expect(picture.toString('latin1', 1, 4)).toBe('PNG');
  expect(picture.readUInt32BE(16)).toBeGreaterThanOrEqual(3000);

  const steps = JSON.parse((await runCli(place, ['steps', 'last', '--json'])).stdout) as Step[];
  const failed = steps.findIndex(({ outcome }) => outcome.status === 'failed');
  expect(steps.slice(failed, failed + 3)).toMatchObject([
    { action: 'check', outcome: { exitCode: 1 } },
    { action: 'edit' },
    { action: 'check', outcome: { exitCode: 0 } },
  ]);

  const other = await runCli(place, ['demo', '--csv', 'rain.csv']);
  expect(other.code).toBe(0);
  expect(readFileSync(other.stdout.trim()).equals(picture)).toBe(false);
});

test('the demo draws every column of a titled CSV, and names a cell that is not a number', async () => {
  const place = makeScratch({
    'titled.csv': 'Weather;;\r\n;;\r\nrain;sun;day\r\n3,5;1;Mon\r\n9;2;Tue\r\n1;8;Wed\r\n',
    'dirty.csv': 'day,rain,sun\nMon,3,1\nTue,about 9,2\nWed,1,8\n',
  });
  onTestFinished(() => place.remove());

  expect((await runCli(place, ['demo', '--csv', 'titled.csv'])).code).toBe(0);
  expect((await runCli(place, ['steps', 'last'])).stdout).toContain('Drew 2 series of 3 rows');
  const dirty = await runCli(place, ['demo', '--csv', 'dirty.csv']);
  expect(dirty.code).toBe(1);
  expect(dirty.stderr).toContain("'about 9' is not a number (column 'rain', row 'Tue')");
});
