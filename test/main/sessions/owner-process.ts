// Starts a turn in a process of its own and prints the session's id, so that a test can follow it or kill it.
import { openCaisson } from '../../../src/main/api/caisson.ts';
import { ROOT } from '../../support/scratch.ts';

const [project = '', mode] = process.argv.slice(2);
const { api } = openCaisson({ root: ROOT, presence: 'none' });
const id = await api.sessions.create({ project });
await api.sessions.command({
  id,
  command: { type: 'send', text: 'Go.', mode: mode === 'plan' ? 'plan' : 'direct' },
});
console.log(id);
process.stdin.resume();
