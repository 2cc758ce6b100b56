import type Docker from 'dockerode';
import { codeOf, messageOf, Problem } from '../../shared/errors.ts';
import { clientFor } from './engine-client.ts';
import { type EnginePlace, namedEngine, usualEngines } from './engine-places.ts';

export const LABEL = 'dev.caisson';

/** A desktop's engine may have to wake, and a remote one to log us in. */
const ANSWER_WAIT_MS = { usual: 10_000, named: 40_000 };

const GET_DOCKER = 'Start Docker (https://docs.docker.com/get-started/get-docker/)';
const JOIN_GROUP = 'Your user may not use it: run `sudo usermod -aG docker $USER`, then log in again.';

export interface Engine extends EnginePlace {
  docker: Docker;
}

async function reach(place: EnginePlace, env: NodeJS.ProcessEnv, waitMs: number): Promise<Engine> {
  const docker = await clientFor(place, env);
  const request = {
    path: '/_ping',
    method: 'GET',
    abortSignal: AbortSignal.timeout(waitMs),
    statusCodes: { 200: true },
  };
  await new Promise((resolve, reject) => {
    docker.modem.dial(request, (error) => (error ? reject(error) : resolve(null)));
  });
  return { ...place, docker };
}

/** The engine that the user named, or else the first of the usual ones that answers. */
export async function findEngine(env: NodeJS.ProcessEnv, usual = usualEngines(env)): Promise<Engine> {
  const named = namedEngine(env);
  if (named) {
    return reach(named, env, ANSWER_WAIT_MS.named).catch((error: unknown) => {
      throw error instanceof Problem ? error : unreachable(error, named);
    });
  }
  const tried: string[] = [];
  let wasDenied = false;
  for (const place of usual) {
    try {
      return await reach(place, env, ANSWER_WAIT_MS.usual);
    } catch (error) {
      tried.push(`  ${place.source}: ${place.host} (${causeOf(error)})`);
      wasDenied ||= codeOf(error) === 'EACCES';
    }
  }
  const remedy = wasDenied ? JOIN_GROUP : `${GET_DOCKER} or Podman's socket, or set DOCKER_HOST.`;
  throw new Problem('usage', [`No container engine answers. ${remedy} Tried:`, ...tried].join('\n'));
}

/** Which engine it is, why that one, and which limits it cannot hold. */
export async function describeEngine({ docker, host, source }: Engine): Promise<string> {
  const [{ Version, Components }, info] = await Promise.all([
    docker.version(),
    docker.info() as Promise<{ MemoryLimit?: boolean; CpuCfsQuota?: boolean; PidsLimit?: boolean }>,
  ]);
  const isPodman = Components?.some(({ Name }) => Name.startsWith('Podman'));
  const engine = `${isPodman ? 'Podman' : 'Docker'} ${Version} at ${host} (${source})`;
  const unheld = Object.entries({
    memory: info.MemoryLimit,
    CPU: info.CpuCfsQuota,
    processes: info.PidsLimit,
  })
    .filter(([, isHeld]) => isHeld === false)
    .map(([name]) => name);
  return unheld.length > 0 ? `${engine}\nIt says that it cannot limit: ${unheld.join(', ')}.` : engine;
}

const statusOf = (error: unknown) => (error as { statusCode?: number }).statusCode;

export const orMissing = <Found>(lookup: Promise<Found>): Promise<Found | null> =>
  lookup.catch((error: unknown) => {
    if (statusOf(error) === 404) return null;
    throw error;
  });

const causeOf = (error: unknown): string =>
  codeOf(error) === 'ABORT_ERR' ? 'timed out' : (codeOf(error) ?? messageOf(error).trim());

function remedyFor(error: unknown, { host, source }: EnginePlace): string {
  if (codeOf(error) === 'EACCES') return JOIN_GROUP;
  if (host.startsWith('ssh:'))
    return `${source} names it. ssh must log in with no prompt, and find docker there.`;
  if (/^(unix|npipe):/.test(host)) return `${GET_DOCKER}, or point ${source} at an engine that runs.`;
  return `${source} names it. Check the address, and the TLS settings and certificates.`;
}

const unreachable = (error: unknown, place: EnginePlace): Problem =>
  new Problem(
    'usage',
    `Docker does not answer at ${place.host} (${causeOf(error)}). ${remedyFor(error, place)}`,
    { cause: error },
  );

export function engineProblem(error: unknown, place: EnginePlace): Problem {
  if (error instanceof Problem) return error;
  if (!statusOf(error)) return unreachable(error, place);
  return new Problem('failed', `Docker refused: ${messageOf(error).trim()}`, { cause: error });
}

export async function tarOf(
  files: { name: string; bytes: Buffer; mode: number }[],
): Promise<NodeJS.ReadableStream> {
  const [{ pack }, { Readable }] = await Promise.all([import('tar-stream'), import('node:stream')]);
  const archive = pack();
  for (const { name, bytes, mode } of files) archive.entry({ name, mode }, bytes);
  archive.finalize();
  return Readable.from(archive);
}
