import { expect, test } from 'vitest';
import { setUp } from '../support/harness.ts';
import { bash, say } from '../support/script.ts';
import { lastSession, runningContainers } from './sandboxes.ts';
import { KEY, openRepl, pasted } from './terminal.ts';

test('a paste is one message, and is there to recall in the next REPL', async () => {
  const place = await setUp();
  const repl = await openRepl(place);
  repl.type(`${pasted('line one\rline to')}${KEY.left}w`);
  await repl.shows(/› line one\n {2}line two$/);
  expect(place.model.requests).toEqual([]);
  repl.type(KEY.enter);
  await repl.shows('Done ·');
  expect(place.model.requests[0]?.raw).toContain(String.raw`line one\nline two`);
  repl.type(KEY.ctrlD);
  expect(await repl.exitCode()).toBe(0);

  const next = await openRepl(place);
  next.type(KEY.up);
  await next.shows(/› line one\n {2}line two$/);
  next.type(KEY.ctrlC + KEY.ctrlC);
  expect(await next.exitCode()).toBe(0);
});

test('wide text that is being typed survives output and resizing, and leaves no copies', async () => {
  const reply = Promise.withResolvers<void>();
  const place = await setUp(() => reply.promise.then(() => say('The reply.')));
  const repl = await openRepl(place, [], { cols: 80 });
  await repl.enter('Go.', 'Working');
  const draft = `${'漢字'.repeat(25)}end`;
  const typed = () => repl.text().split('› ').at(-1)?.replace(/\s/g, '');
  repl.type(draft);
  await expect.poll(typed).toBe(draft);

  repl.resize(40);
  await repl.shows(new RegExp(`› ${'漢字'.repeat(9)}\n`));
  reply.resolve();
  await repl.shows('Done ·');
  repl.resize(120);
  await repl.shows(`› ${draft}`);

  expect(repl.text()).toMatch(/Limits.*› Go\.\n.*The reply\./s);
  expect(repl.text().match(/Working|漢字end/g)).toEqual(['漢字end']);
  expect(repl.screen.buffer.active.cursorX).toBe(2 + 100 + 3);
  repl.type(KEY.ctrlU + KEY.ctrlD);
  expect(await repl.exitCode()).toBe(0);
});

test('/trace browses sessions and steps, then gives the screen back', async () => {
  const place = await setUp([bash('echo first'), bash('echo second')]);
  const repl = await openRepl(place);
  await repl.enter('Echo twice.', 'Done ·');
  repl.type(`/trace${KEY.enter}${KEY.down}`);
  await repl.shows(/^Trace.*\n +1 +bash +exit 0 +echo first\n▸ 2 /);
  repl.type(KEY.enter);
  await repl.shows(/Step 2.*Response +second/s);
  repl.type(KEY.left + KEY.left);
  await repl.shows(/▸ \w{12} .*Echo twice\./);
  repl.type('q');
  await repl.shows(/^Caisson.*› \/trace\n/s);
  await repl.enter('/exit', '[exit 0]');
});

test('a terminal that hangs up stops the run and ends the sandbox', async () => {
  const place = await setUp([bash('echo begun; sleep 600')]);
  const repl = await openRepl(place);
  await repl.enter('Wait.', '│ begun');
  repl.hangUp();

  await expect.poll(async () => (await lastSession(place)).state).toBe('stopped');
  const { sessionId } = await lastSession(place);
  await expect.poll(() => runningContainers(sessionId)).toBe(0);
});

test('it follows a run of another process, and leaves that running', async () => {
  const place = await setUp([bash('echo begun; sleep 600')]);
  const session = await place.session();
  await session.command({ type: 'send', text: 'Wait.' });
  await session.until(({ steps }) => steps.length > 0);

  const repl = await openRepl(place, ['--resume', 'last']);
  await repl.shows(/Restored 1 message.*│ begun.*Running bash/s);
  await repl.enter('/exit', '[exit 0]');
  expect((await lastSession(place)).state).toBe('running');
});
