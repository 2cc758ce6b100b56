import { once } from 'node:events';
import { get, type IncomingMessage } from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { setUp } from '../support/harness.ts';
import { bash, say } from '../support/script.ts';
import { openRepl, openTerminal } from './terminal.ts';

const SERVER = ['python3', '-m', 'http.server', '8000'];
const ADDRESS = /Preview of port 8000: (http:\S+\/)/;

/** Only a browser is sure to know that a name under .localhost is this machine. */
async function readmeAt(screen: string): Promise<string> {
  const { host, port } = new URL(ADDRESS.exec(screen)?.[1] ?? '');
  const request = get({ host: '127.0.0.1', port, path: '/README.md', headers: { host } });
  const [response] = (await once(request, 'response')) as [IncomingMessage];
  return text(response);
}

test('the REPL tells of a port, and /preview gives its address', async () => {
  const repl = await openRepl(await setUp([bash(`${SERVER.join(' ')} &`), say('Serving.')]));
  await repl.enter('/preview', 'Listening now: nothing');
  await repl.enter('Serve.', 'Port 8000 opened in the sandbox. /preview 8000');
  await repl.enter('/preview 8001', 'Nothing listens on port 8001');
  await repl.enter('/preview 8000', ADDRESS);
  expect(await readmeAt(repl.text())).toBe('A project.\n');
});

test('an interactive command offers a preview behind the escape key', async () => {
  const terminal = openTerminal(await setUp(), ['run', '--', ...SERVER]);
  await terminal.shows('Port 8000 opened');
  terminal.type('\x1d');
  await terminal.shows('v previews');
  terminal.type('v');
  await terminal.shows(ADDRESS);
  expect(await readmeAt(terminal.text())).toBe('A project.\n');
});
