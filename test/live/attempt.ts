import { execFile } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { CAISSON } from '../../scripts/support/paths.ts';
import { MODEL_NAME } from './llama-server.ts';
import type { LiveTask } from './tasks.ts';

const MAX_STEPS = 4;
// Two busy cores need minutes to read the first prompt.
const TASK_LIMIT_MS = 600_000;

// A small model cannot choose among all of the default agent's tools.
const SMALL_AGENT = '---\ntools: read, write, edit, bash\n---\nYou work on the files of a project.';
const AGENT = process.env.LIVE_DEFAULT_AGENT ? [] : [`--prompt=${SMALL_AGENT}`];

export interface Step {
  n: number;
  action: string;
  payload: unknown;
  response: string;
  outcome: { status: string; exitCode: number | null; files: { path: string; change: string }[] };
}

interface Exit {
  code: number | string;
  stdout: string;
  stderr: string;
}

export interface Attempt {
  exit: Exit;
  steps: Step[];
  solved: boolean;
  seconds: number;
}

function caisson(args: string[], cwd: string, env: NodeJS.ProcessEnv): Promise<Exit> {
  return new Promise((resolve) => {
    const options = { cwd, env, timeout: TASK_LIMIT_MS };
    const child = execFile(process.execPath, [CAISSON, ...args], options, (error, stdout, stderr) => {
      resolve({ code: error ? (error.code ?? error.signal ?? 1) : 0, stdout, stderr });
    });
    child.stdin?.end();
  });
}

/** Gives the task to the model through the real command line, in a project and a data folder under `folder`. */
export async function attempt(task: LiveTask, baseUrl: string, folder: string): Promise<Attempt> {
  const project = join(folder, 'project');
  mkdirSync(project, { recursive: true });
  for (const [path, content] of Object.entries(task.files)) writeFileSync(join(project, path), content);
  const env = { ...process.env, CAISSON_HOME: join(folder, 'home'), OPENAI_COMPATIBLE_BASE_URL: baseUrl };

  const options = ['--model', `openai-compatible/${MODEL_NAME}`, '--apply', '--max-steps', String(MAX_STEPS)];
  const startedAt = Date.now();
  const exit = await caisson(['agent', '-p', task.prompt, ...options, ...AGENT], project, env);
  const seconds = Math.round((Date.now() - startedAt) / 1000);

  const trace = await caisson(['steps', 'last', '--json'], project, env);
  if (trace.code !== 0) throw new Error(`The run left no steps to read.\n${exit.stderr}${trace.stderr}`);
  const steps = JSON.parse(trace.stdout) as Step[];
  return { exit, steps, seconds, solved: task.solved({ project, reply: exit.stdout }) };
}
