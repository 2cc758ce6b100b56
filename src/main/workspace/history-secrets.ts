import { git, gitBytes, splitOn } from './git.ts';
import { hasSecretName, isOftenSecret, startsLikeSecret } from './secrets.ts';

/** No key file is longer. */
const MAX_READ_BYTES = 64 * 1024;

export interface HistorySecrets {
  /** Paths that hold a secret now, and so may have held one before. */
  secrets: Set<string>;
  isIncluded: (path: string) => boolean;
}

/** Of the objects that `git rev-list --objects` listed, the ids of those that must not reach the sandbox. */
export async function secretObjects(
  project: string,
  objects: string[],
  { secrets, isIncluded }: HistorySecrets,
) {
  const isSecret = (path: string) => secrets.has(path) || hasSecretName(path);
  const paths = new Map<string, string>();
  for (const line of objects) {
    const [, id = '', path = ''] = /^(\w+) (.+)$/.exec(line) ?? [];
    if (secrets.has(path) || ((isSecret(path) || isOftenSecret(path)) && !isIncluded(path)))
      paths.set(id, path);
  }
  const hidden = new Set<string>();
  if (paths.size === 0) return hidden;

  const toRead: string[] = [];
  for (const line of splitOn(
    '\n',
    await git(project, ['cat-file', '--batch-check'], `${[...paths.keys()].join('\n')}\n`),
  )) {
    const [id = '', kind, size] = line.split(' ');
    // A folder may bear a secret's name, and an empty file is the same object wherever it stands.
    if (kind !== 'blob' || size === '0') continue;
    if (isSecret(paths.get(id) ?? '')) hidden.add(id);
    else if (Number(size) <= MAX_READ_BYTES) toRead.push(`${id}\n`);
  }

  const contents = await gitBytes(project, ['cat-file', '--batch'], toRead.join(''));
  for (let at = 0; at < contents.length;) {
    const start = contents.indexOf('\n', at) + 1;
    const [id = '', , size] = contents.toString('latin1', at, start).split(' ');
    if (startsLikeSecret(paths.get(id) ?? '', contents.subarray(start, start + Number(size)))) hidden.add(id);
    at = start + Number(size) + 1;
  }
  return hidden;
}
