import { Problem } from '../../shared/errors.ts';
import { count, formatBytes } from '../../shared/format.ts';
import type { ExecResult } from '../../shared/guest-protocol.ts';
import { MEMORY_BYTES } from '../sandbox/container.ts';
import type { RunningCommand } from '../sandbox/guest.ts';
import { Recording } from '../trace/recording.ts';
import { Excerpt } from './excerpt.ts';
import type { StepContext, ToolResult } from './tool.ts';

export const MAX_OUTPUT_BYTES = 1024 ** 3;

type Kill = { status: 'timeout' | 'stopped' | 'failed'; note: string };

/** The terminals of a session's running steps. */
export class Terminals {
  readonly #open = new Map<number, { recording: Recording; command: RunningCommand }>();
  #size = { cols: 120, rows: 40 };

  recordingOf(step: number): Recording | undefined {
    return this.#open.get(step)?.recording;
  }

  type(step: number, text: string): void {
    const command = this.#open.get(step)?.command;
    if (!command) throw new Problem('failed', `Step ${step} has no running command to type into.`);
    command.control({ type: 'input', text });
  }

  resize(cols: number, rows: number): void {
    this.#size = { cols, rows };
    for (const { command } of this.#open.values()) command.control({ type: 'resize', cols, rows });
  }

  async run(step: StepContext, script: string, seconds: number, patient = false): Promise<ToolResult> {
    const { attribution, signal } = step;
    const guest = await step.guest();
    const recording = new Recording(step.trace, attribution.step, step.agent);
    const excerpt = new Excerpt();
    let killed: Kill | undefined;
    const kill = (reason: Kill) => {
      if (!killed) command.kill();
      killed ??= reason;
    };

    const request = {
      command: script,
      attribution,
      attended: step.presence === 'terminal',
      patient,
      ...this.#size,
    };
    const command = guest.exec(request, (bytes) => {
      if (recording.bytes > MAX_OUTPUT_BYTES) {
        kill({ status: 'failed', note: `killed: output over ${formatBytes(MAX_OUTPUT_BYTES)}` });
        return;
      }
      recording.write(bytes);
      excerpt.add(bytes);
    });
    const onStop = () => kill({ status: 'stopped', note: 'stopped before it finished' });
    const note = `killed after ${seconds} s. If it needs longer, set timeout or run it in the background`;
    const timer = setTimeout(kill, seconds * 1000, { status: 'timeout', note });
    signal.addEventListener('abort', onStop);
    this.#open.set(attribution.step, { recording, command });
    try {
      const result = await command.result;
      return describe(excerpt.text(attribution.step), result, killed);
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', onStop);
      this.#open.delete(attribution.step);
      recording.flush();
    }
  }
}

function describe(
  output: string,
  { exitCode, endedJobs, outOfMemory }: ExecResult,
  killed?: Kill,
): ToolResult {
  const notes = [
    killed?.note ?? (exitCode !== 0 && `exit code ${exitCode}`),
    outOfMemory && `a process was killed: out of memory at ${formatBytes(MEMORY_BYTES)}`,
    endedJobs > 0 && `${count(endedJobs, 'background job')} ended with the step, as no plan is approved yet`,
  ].flatMap((note) => (note ? `[${note}]` : []));
  const response = [output.replace(/\n$/, ''), ...notes].filter(Boolean).join('\n') || '[no output]';
  return { response, exitCode, status: killed?.status ?? (exitCode === 0 ? 'ok' : 'failed') };
}
