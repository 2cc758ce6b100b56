// Run by `npm run test:live`, which sees to the sandbox, the server and the model.
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { exitCodeFor, STOP_SIGNALS } from '../../scripts/support/failure.ts';
import { type Attempt, attempt } from './attempt.ts';
import { startLlamaServer } from './llama-server.ts';
import { describeAttempt } from './report.ts';
import { TASKS } from './tasks.ts';

function refuse(message: string): never {
  console.error(message);
  process.exit(2);
}

const { LLAMA_SERVER: program, LIVE_GGUF: gguf, LIVE_TEMPLATE: template } = process.env;
if (!program || !gguf) refuse('Run: npm run test:live');

const names = process.argv.slice(2);
const known = TASKS.map(({ name }) => name);
if (names.some((name) => !known.includes(name))) refuse(`The tasks are: ${known.join(', ')}`);
const tasks = TASKS.filter(({ name }) => names.length === 0 || names.includes(name));

const folder = mkdtempSync(join(tmpdir(), 'caisson-live-'));
process.on('exit', () => rmSync(folder, { recursive: true, force: true }));
// Death by a signal would skip the exit handlers and leave the server running.
for (const signal of STOP_SIGNALS) process.on(signal, () => process.exit(exitCodeFor(signal)));

console.log(`Model: ${basename(gguf)}`);
const baseUrl = await startLlamaServer({ program, gguf, template, log: join(folder, 'llama-server.log') });

const attempts: Attempt[] = [];
for (const task of tasks) {
  console.log(`\n${task.name}: ${task.prompt}`);
  const result = await attempt(task, baseUrl, join(folder, task.name));
  console.log(describeAttempt(result));
  attempts.push(result);
}

const succeeded = ({ steps }: Attempt): number =>
  steps.filter(({ outcome }) => outcome.status === 'ok').length;
const calls = attempts.flatMap(({ steps }) => steps).length;
const goodCalls = attempts.map(succeeded).reduce((sum, count) => sum + count, 0);
const solved = attempts.filter((each) => each.solved && succeeded(each) > 0).length;
console.log(
  `\n${goodCalls} of ${calls} tool calls succeeded. ${solved} of ${tasks.length} tasks were solved.`,
);

// A model this small fails some tasks. One solved by a tool call shows that the whole road works.
if (solved === 0) process.exitCode = 1;
