import type Docker from 'dockerode';
import { codeOf, messageOf, Problem } from '../../shared/errors.ts';

export const LABEL = 'dev.caisson';

export async function connectEngine(): Promise<Docker> {
  const { default: Client } = await import('dockerode');
  try {
    return new Client();
  } catch (error) {
    throw new Problem('usage', `DOCKER_HOST cannot be used: ${messageOf(error)}`);
  }
}

const statusOf = (error: unknown) => (error as { statusCode?: number }).statusCode;

export const orMissing = <Found>(lookup: Promise<Found>): Promise<Found | null> =>
  lookup.catch((error: unknown) => {
    if (statusOf(error) === 404) return null;
    throw engineProblem(error);
  });

export function engineProblem(error: unknown): Problem {
  if (error instanceof Problem) return error;
  if (statusOf(error))
    return new Problem('failed', `Docker refused: ${messageOf(error).trim()}`, { cause: error });
  const place = process.env.DOCKER_HOST || 'its default socket';
  const remedy =
    codeOf(error) === 'EACCES'
      ? 'Your user may not use it: run `sudo usermod -aG docker $USER`, then log in again.'
      : 'Start Docker (https://docs.docker.com/get-started/get-docker/), or set DOCKER_HOST to an engine that runs.';
  return new Problem(
    'usage',
    `Docker does not answer at ${place} (${codeOf(error) ?? messageOf(error)}). ${remedy}`,
    {
      cause: error,
    },
  );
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
