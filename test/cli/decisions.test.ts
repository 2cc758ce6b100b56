import { expect, test } from 'vitest';
import { setUp } from '../support/harness.ts';
import { lastMessageOf, plan, say } from '../support/script.ts';
import { KEY, openRepl, openTerminal } from './terminal.ts';

/** A model whose first plan comes when the test lets it. */
async function withSlowPlan() {
  const { promise, resolve: propose } = Promise.withResolvers<void>();
  const plans = ['One', 'Two'].map((title) => plan({ title, check: 'true' }));
  const place = await setUp(() => promise.then(() => plans.shift() ?? say('Ready.')));
  return { place, propose };
}

test('with -p, a y typed ahead approves nothing, and a pasted correction keeps its lines', async () => {
  const { place, propose } = await withSlowPlan();
  const terminal = openTerminal(place, ['agent', '-p', 'Go.', '--plan']);
  await terminal.shows('Starting the sandbox');
  terminal.type(`y${KEY.enter}y`);
  await terminal.shows(/y\ny$/);
  propose();
  await terminal.shows(/Approve\? ?$/);

  terminal.type('first\r\rsecond');
  await terminal.shows(/second$/);
  terminal.type(KEY.enter);
  await terminal.shows(/revision 2.*Approve\? ?$/s);
  expect(lastMessageOf(place.model.requests[1])).toContain('first\n\nsecond');
  terminal.type(KEY.ctrlD);
  expect(await terminal.exitCode()).toBe(3);
});

test('in the REPL, an ok begun before the plan came does not approve it', async () => {
  const { place, propose } = await withSlowPlan();
  const repl = await openRepl(place, ['--plan']);
  await repl.enter('Go.', 'Analysing');
  repl.type('ok');
  await repl.shows(/› ok$/);
  propose();
  await repl.shows(/approve\? › ok$/);
  repl.type(KEY.enter);
  await repl.shows('typed before this plan was shown');
  await repl.enter('y', 'Plan approved.');
});
