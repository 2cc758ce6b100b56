import { setImmediate as yieldToEvents } from 'node:timers/promises';
import { commandStepOf } from '../../shared/command-turn.ts';
import type { CommandOf } from '../../shared/commands.ts';
import { isWorking } from '../../shared/session-view.ts';
import { inertLine } from '../../shared/terminal-text.ts';
import type { Feed, News } from '../feed.ts';
import { interrupted, onInterruption } from '../interruption.ts';
import { stderr, stdout } from '../output.ts';
import { eventLines } from '../present/events.ts';
import { outputOf } from '../step-output.ts';
import type { Attendant } from './attendant.ts';
import { displayOn } from './display.ts';

/** Only the command's own output goes to stdout; that of a clone before it goes to stderr. */
async function copyOutput(
  { api, id }: Feed,
  n: number,
  isOwn: boolean,
  attendant: Attendant | null,
): Promise<void> {
  const output = isOwn || attendant ? stdout : stderr;
  const display = attendant?.display ?? displayOn(output);
  const step = { id, n, follow: false };
  for await (const bytes of outputOf(api, step)) {
    await attendant?.unheld();
    display.show(bytes);
    // A backlog never has to wait for a page, and would keep keys and signals from being heard.
    await Promise.all([output.flushed(), yieldToEvents()]);
    step.follow = interrupted.aborted || (attendant?.skipsBacklog ?? false);
  }
  if (!attendant) display.end();
}

function preludeLines(news: News, { view }: Feed): string[] {
  if (news.type === 'progress') return news.text === null ? [] : [stderr.paint('dim', inertLine(news.text))];
  return news.type === 'event' && view.steps.length === 0 ? eventLines(news.event, view, stderr.paint) : [];
}

/** Runs the user's command, and passes its output on until the last of it is written. */
export async function relay(
  feed: Feed,
  command: CommandOf<'run'>,
  attendant: Attendant | null,
): Promise<void> {
  const { api, id, view } = feed;
  const failed = Promise.withResolvers<never>();
  let copying = Promise.resolve();
  feed.follow(async (news) => {
    stderr.print(...preludeLines(news, feed));
    attendant?.update();
    if (news.type !== 'event' || news.event.type !== 'step.started') return;
    const [{ n }, isOwn] = [news.event.data, commandStepOf(view) !== undefined];
    copying = copying.then(() => copyOutput(feed, n, isOwn, attendant)).catch(failed.reject);
  });

  interrupted.throwIfAborted();
  await api.sessions.command({ id, command });
  attendant?.resize();
  const forget = onInterruption(() => void feed.command({ type: 'stop' }).catch(failed.reject));
  const ended = feed
    .catchUp()
    .then(() => feed.settled(() => isWorking(view)))
    .then(() => copying);
  await Promise.race([failed.promise, ended]).finally(forget);
}
