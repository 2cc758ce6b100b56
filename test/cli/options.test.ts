import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { runCli, startCli } from '../support/cli.ts';
import { setUp } from '../support/harness.ts';
import { bash } from '../support/script.ts';
import { STRICT_MODELS } from '../support/strict-providers/index.ts';
import { startBuildingEngine } from './building-engine.ts';

test('--include copies a secret in, --max-minutes pauses, and a sync conflict is named', async () => {
  const files = { '.env': 'A=secret\n', 'notes.txt': 'old\n' };
  const place = await setUp([bash('cat .env; echo agent > notes.txt; sleep 7')], files);
  const paused = await runCli(place, ['agent', '-p', 'Go.', '--include', '.env', '--max-minutes', '0.1']);
  expect(paused).toMatchObject({ code: 3, stderr: expect.stringContaining('The limit of 6.0 s') });

  writeFileSync(join(place.project, 'notes.txt'), 'mine\n');
  const resumed = await runCli(place, ['agent', '--resume', 'last', '-p', '--max-minutes', '5', '--apply']);
  expect(resumed.code).toBe(1);
  expect(resumed.stderr).toMatch(/Conflict.*notes\.txt.*Nothing was written.*conflict markers/s);
  expect(place.model.requests.at(-1)?.raw).toContain('A=secret');
});

test('--max-cost pauses a model with a price', async () => {
  const place = await setUp([{ ...bash('true'), usage: { input: 50_000, cached: 0, output: 5000 } }]);
  const args = ['agent', '-p', 'Go.', '--max-cost', '0.05', '--model', STRICT_MODELS.anthropic];
  expect(await runCli(place, args)).toMatchObject({
    code: 3,
    stderr: expect.stringContaining('The limit of $0.05 was reached'),
  });
});

test('the build of the image shows its progress, and why it failed', async () => {
  const [place, engine] = await Promise.all([setUp(), startBuildingEngine()]);
  onTestFinished(engine.close);
  const run = startCli(place, ['agent', '-p', 'Go.'], { env: engine.env });
  await expect.poll(run.stderr).toContain('\nStep 2/5 : RUN apt-get update\n');
  engine.fail('no space left');
  expect(await run.ended).toMatchObject({ code: 1, stderr: expect.stringContaining('built: no space left') });
});
