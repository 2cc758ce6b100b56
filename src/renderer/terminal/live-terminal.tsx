import { useCallback, useEffect } from 'react';
import type { Command } from '../../shared/commands.ts';
import { formatBytes } from '../../shared/format.ts';
import { COLUMNS, MAX_INPUT_CHARS, ROWS, within } from '../../shared/terminal-bounds.ts';
import { api } from '../api/connection.ts';
import { useSubscription } from '../api/use-subscription.ts';
import { Failure } from '../ui/notice.tsx';
import { bytesOf, RESET, type Screen } from './screen.ts';
import { useScreen } from './use-screen.tsx';

const SCROLLBACK = 5000;

interface LiveTerminalProps {
  id: string;
  n: number;
  /** Only then do keys and sizes go to the command. */
  isRunning: boolean;
  height: string;
}

export function LiveTerminal({ id, n, isRunning, height }: LiveTerminalProps) {
  const [screen, element] = useScreen(SCROLLBACK, height);
  const { error } = useSubscription(
    useCallback(async (signal) => (screen ? follow(screen, id, n, signal) : undefined), [screen, id, n]),
  );
  useEffect(() => (screen && isRunning ? attend(screen, id, n) : undefined), [screen, id, n, isRunning]);
  return (
    <>
      <Failure error={error} />
      {element}
    </>
  );
}

/** Asks for a page only when the last is drawn, so a flood cannot pile up in the window. */
async function follow({ draw }: Screen, id: string, n: number, signal: AbortSignal): Promise<void> {
  await draw(RESET);
  for (let from = 0, done = false; !done;) {
    const page = await api.steps.output({ id, n, from, follow: true }, { signal });
    signal.throwIfAborted();
    if (page.skipped > 0)
      void draw(`\r\n\x1b[0m[${formatBytes(page.skipped)} skipped here, and recorded]\r\n`);
    await draw(bytesOf(page.base64));
    [from, done] = [page.next, page.done];
  }
}

function attend({ terminal }: Screen, id: string, step: number): () => void {
  // The command can end while a key is on its way, which is no fault.
  const send = (command: Command) => void api.sessions.command({ id, command }).catch(() => {});
  const resize = () =>
    send({
      type: 'resize',
      cols: within(terminal.cols, COLUMNS),
      rows: within(terminal.rows, ROWS),
    });
  const type = (text: string) => {
    // By code point, each of which can count as two.
    for (const [part] of text.matchAll(new RegExp(`.{1,${MAX_INPUT_CHARS / 2}}`, 'gsu')))
      send({ type: 'input', step, text: part });
  };
  resize();
  const listeners = [terminal.onResize(resize), terminal.onData(type)];
  return () => {
    for (const listener of listeners) listener.dispose();
  };
}
