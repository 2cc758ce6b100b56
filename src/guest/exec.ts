import type { ExecControl, ExecRequest, ExecResult } from '../shared/guest-protocol.ts';
import type { Channel } from './channel.ts';
import { watchLimits } from './limits.ts';
import { endFamily } from './processes.ts';
import { END_OF_INPUT, startCommand } from './shells.ts';
import type { Terminal } from './terminal.ts';

/** A terminal yields 4 KB a read. Gathering them for a moment makes far fewer frames. */
const GATHER_MS = 4;
const GATHER_BYTES = 256 * 1024;

/** After this much silence a command that may be waiting for keys is told that none will come. */
const INPUT_WAIT_MS = { attended: 120_000, unattended: 500 };

export async function exec(request: ExecRequest, channel: Channel): Promise<ExecResult> {
  const limitsHit = await watchLimits(request.attribution !== null);
  const { terminal, mark } = startCommand(request.command, request.attended, request.cols, request.rows);
  const silence = setInterval(
    () => (request.attended && request.patient) || terminal.type(END_OF_INPUT),
    INPUT_WAIT_MS[request.attended ? 'attended' : 'unattended'],
  );
  const flush = forwardOutput(terminal, channel, () => silence.refresh());
  let killing: Promise<number> | undefined;

  void (async () => {
    for await (const frame of channel.frames) {
      if (!('message' in frame) || !terminal.running) continue;
      const control = frame.message as ExecControl;
      if (control.type === 'kill') killing ??= endFamily(terminal.pid, mark);
      else if (control.type === 'resize') terminal.resize(control.cols, control.rows);
      else {
        terminal.type(control.text);
        silence.refresh();
      }
    }
  })().catch(() => {});

  const exitCode = await terminal.exited;
  flush();
  clearInterval(silence);
  await killing;
  const endedJobs = request.attribution?.readOnly ? await endFamily(terminal.pid, mark) : 0;
  return { exitCode, endedJobs, ...(await limitsHit()) };
}

function forwardOutput(terminal: Terminal, channel: Channel, onSent: () => void): () => void {
  const gathered = Buffer.allocUnsafeSlow(GATHER_BYTES);
  let length = 0;
  let timer: NodeJS.Timeout | undefined;

  function flush(): void {
    clearTimeout(timer);
    timer = undefined;
    if (length === 0) return;
    channel.sendBytes(gathered.subarray(0, length));
    length = 0;
    onSent();
    if (channel.congested && terminal.running) void terminal.pauseUntil(channel.drained());
  }

  terminal.onOutput = (bytes) => {
    if (length + bytes.length > GATHER_BYTES) flush();
    gathered.set(bytes, length);
    length += bytes.length;
    timer ??= setTimeout(flush, GATHER_MS);
  };
  return flush;
}
