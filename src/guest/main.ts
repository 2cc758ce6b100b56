import { chownSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { createServer } from 'node:http2';
import { Socket } from 'node:net';
import { Duplex } from 'node:stream';
import {
  COMMAND_UID,
  PIPE_SETTINGS,
  PIPE_WINDOW_BYTES,
  SANDBOX_HOME,
  WORKSPACE,
} from '../shared/guest-protocol.ts';
import { Channel } from './channel.ts';
import { answer, isPopulated } from './requests.ts';
import { actAsCommandUser } from './rights.ts';
import { RUN_FOLDER } from './shells.ts';
import { Tracker } from './tracker.ts';
import { inWorkspace, Watcher } from './watcher.ts';

process.umask(0o022);
mkdirSync(RUN_FOLDER, { recursive: true });
chownSync(SANDBOX_HOME, COMMAND_UID, COMMAND_UID);
if (!isPopulated()) {
  for (const name of readdirSync(WORKSPACE)) rmSync(inWorkspace(name), { recursive: true });
  chownSync(WORKSPACE, COMMAND_UID, 0);
}
const tracker = new Tracker(new Watcher(`${RUN_FOLDER}/barrier`));
actAsCommandUser();

// The container ends with this process, and so with the host's end of the pipe.
const input = new Socket({ fd: 0, writable: false }).on('end', () => process.exit(0));
const output = new Socket({ fd: 1, readable: false });

createServer({ settings: PIPE_SETTINGS, maxSessionMemory: 256 })
  .on('session', (session) => {
    session.setLocalWindowSize(16 * PIPE_WINDOW_BYTES);
    session.on('close', () => process.exit(0));
  })
  .on('stream', (stream) => void answer(new Channel(stream), tracker).catch(() => {}))
  .emit('connection', Duplex.from({ readable: input, writable: output }));
