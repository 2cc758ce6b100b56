import { setTimeout as sleep } from 'node:timers/promises';
import type { ExecResult } from '../shared/guest-protocol.ts';
import type { LimitHit, ResourceName } from '../shared/resources.ts';
import { isFull, LIMITS, wasOutOfMemory, wasRefusedFork, wasThrottled } from './cgroup.ts';
import { DiskGauge } from './disk.ts';
import { signalAll } from './processes.ts';
import { allButSpare } from './shells.ts';

const POLL_MS = 200;
const KILL_POLL_MS = 10;
const GIVE_UP_MS = 5000;
const GRAVEST_FIRST = ['processes', 'disk', 'memory', 'cpus'] as const;

type Hits = Set<ResourceName>;

const ofCommands = new Set<Hits>();
const ofSteps = new Set<Hits>();
const betweenSteps: Hits = new Set();
let disk: DiskGauge | null = null;
let ending: Promise<void> | null = null;

function note(name: ResourceName): void {
  for (const hits of ofCommands) hits.add(name);
  if (ofSteps.size === 0 && name !== 'cpus') betweenSteps.add(name);
}

/** All are stopped before any is killed, and by group too, or a fork bomb would refill each freed slot. */
async function killCommands(): Promise<void> {
  const giveUpAt = performance.now() + GIVE_UP_MS;
  const targets = () =>
    allButSpare().flatMap(({ pid, group }) => (group > 1 && group !== process.pid ? [-group, pid] : pid));
  for (
    let left = targets();
    (left.length > 0 || isFull()) && performance.now() < giveUpAt;
    left = targets()
  ) {
    signalAll(left, 'SIGSTOP');
    signalAll([...left, ...targets()], 'SIGKILL');
    await sleep(KILL_POLL_MS);
  }
}

/** Which process is to blame cannot be known, so every command and job ends. */
function breach(name: 'processes' | 'disk'): Promise<void> {
  note(name);
  return (ending ??= (async () => {
    await killCommands();
    wasRefusedFork();
    if (name === 'disk') await disk?.settle();
    ending = null;
  })());
}

async function check(): Promise<void> {
  await ending;
  if (wasOutOfMemory()) note('memory');
  if (wasRefusedFork()) await breach('processes');
  if (await disk?.isBreached()) await breach('disk');
}

/** Watches between steps too, since a background job can hit a limit at any time. */
export async function enforceLimits(): Promise<void> {
  if (!LIMITS) return;
  disk = new DiskGauge(LIMITS.disk);
  const recount = async () => {
    if (await disk?.isBreachedUnnoticed()) await breach('disk');
  };
  while (true) {
    await sleep(POLL_MS);
    if (wasThrottled()) note('cpus');
    await check();
    void recount();
  }
}

const listed = (hits: Hits): LimitHit[] =>
  GRAVEST_FIRST.flatMap((name) => (LIMITS && hits.has(name) ? { name, value: LIMITS[name] } : []));

/** Makes room for a command. Call the result at its end, to learn what it ran into. */
export async function watchLimits(
  isStep: boolean,
): Promise<() => Promise<Pick<ExecResult, 'hits' | 'earlierHits'>>> {
  await check();
  if (isFull()) await breach('processes');
  const earlierHits = isStep ? listed(betweenSteps) : [];
  const hits: Hits = new Set();
  ofCommands.add(hits);
  if (isStep) {
    betweenSteps.clear();
    ofSteps.add(hits);
  }
  return async () => {
    await check();
    ofCommands.delete(hits);
    ofSteps.delete(hits);
    return { hits: listed(hits), earlierHits };
  };
}
