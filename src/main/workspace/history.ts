import { hash } from 'node:crypto';
import {
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  realpathSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { dirname, join, relative, resolve, sep } from 'node:path';
import { deflateSync } from 'node:zlib';
import { MAX_FILE_BYTES, type Tree } from '../../shared/files.ts';
import type { Store } from '../trace/store.ts';
import { git, GitFailure, splitOn, tryGit } from './git.ts';
import { hasSecretName } from './secrets.ts';
import { Snapshotter } from './snapshot.ts';

/** Tried in turn, until the pack is small enough. */
const DEPTHS = [1000, 1];
const PLACEHOLDER = 'Caisson left this file out of the sandbox, as it may hold a secret.\n';

export interface HistoryRequest {
  project: string;
  branch: string | null;
  /** Paths whose contents, past and present, must not reach the sandbox. */
  secrets: Set<string>;
  /** Tracked paths that are not in the copy, and must not look deleted. */
  absent: string[];
  isIncluded: (path: string) => boolean;
}

/** A `.git` file can point anywhere, so it is believed only for a worktree or submodule that points back. */
async function ownsRepository(project: string): Promise<boolean> {
  const dotGit = join(project, '.git');
  const stat = lstatSync(dotGit, { throwIfNoEntry: false });
  if (!stat?.isFile())
    return Boolean(stat?.isDirectory()) && !lstatSync(join(dotGit, 'commondir'), { throwIfNoEntry: false });
  const folder = await tryGit(project, ['rev-parse', '--absolute-git-dir']);
  if (!folder) return false;
  try {
    const worktree = await tryGit(project, ['config', '--local', 'core.worktree']);
    const back = worktree ?? dirname(readFileSync(join(folder, 'gitdir'), 'utf8').trim());
    return realpathSync(resolve(folder, back)) === project && relative(project, folder).startsWith('..');
  } catch {
    return false;
  }
}

/**
 * A new `.git` for the workspace: recent commits, their refs and the index. It has no remotes, hooks,
 * stashes or settings of the project's. Empty when the project is not the top of a repository.
 */
export async function copyHistory(request: HistoryRequest, store: Store): Promise<Tree> {
  if (!(await ownsRepository(request.project))) return new Map();
  const scratch = await mkdtemp(join(store.home, 'history-'));
  try {
    const gitFolder = join(scratch, '.git');
    await buildRepository(request, gitFolder);
    const paths = readdirSync(gitFolder, { recursive: true, encoding: 'utf8' });
    const files = paths.map((path) => `.git/${path.replaceAll(sep, '/')}`);
    return (await new Snapshotter(scratch, store).take(files, { isIncluded: () => true, keys: [] })).tree;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}

async function buildRepository(request: HistoryRequest, gitFolder: string): Promise<void> {
  const { project, branch } = request;
  const write = (path: string, content: string | Buffer) => {
    mkdirSync(dirname(join(gitFolder, path)), { recursive: true });
    writeFileSync(join(gitFolder, path), content);
  };
  const [head, index, refLines, identity, format] = await Promise.all([
    tryGit(project, ['rev-parse', '--quiet', '--verify', 'HEAD^{commit}']),
    git(project, ['ls-files', '--stage', '-z']),
    git(project, [
      'for-each-ref',
      '--format=%(objectname) %(refname) %(*objectname)',
      'refs/heads',
      'refs/remotes',
      'refs/tags',
    ]),
    tryGit(project, ['config', '--get-regexp', '^user\\.(name|email)$']),
    tryGit(project, ['rev-parse', '--show-object-format']),
  ]);
  const algorithm = format === 'sha256' ? 'sha256' : 'sha1';
  write('HEAD', branch ? `ref: refs/heads/${branch}\n` : `${head}\n`);
  write('config', configOf(identity, algorithm));
  // Checkpoints hold no empty folders, and git needs these two. It passes over dotfiles in them.
  for (const folder of ['refs', 'objects/pack']) write(`${folder}/.keep`, '');

  const pack = join(gitFolder, 'objects', 'pack', 'pack-history.pack');
  for (const depth of DEPTHS) {
    const parentsOf = await recentCommits(project, head, depth);
    const refs = splitOn('\n', refLines)
      .map((line) => line.split(' ') as [string, string, string])
      .filter(([id, , peeled]) => parentsOf.has(peeled || id));
    const tips = [...parentsOf.keys(), ...refs.map(([id]) => id)].join('\n');
    const listing = [
      'rev-list',
      '--objects',
      '--no-walk',
      '--indexed-objects',
      '--missing=allow-any',
      '--stdin',
    ];
    const { kept, hidden } = await withoutSecrets(await git(project, listing, tips && `${tips}\n`), request);
    await git(
      project,
      ['pack-objects', '--stdout', '--quiet', '--window=0', '--delta-base-offset'],
      kept,
      pack,
    );
    if (statSync(pack).size > MAX_FILE_BYTES) continue;

    // A hidden file reads as a placeholder. Git also wants an object of the old name to exist before it commits.
    const placeholder = Buffer.from(`blob ${PLACEHOLDER.length}\0${PLACEHOLDER}`);
    const placeholderId = hash(algorithm, placeholder);
    for (const id of hidden.length > 0 ? [placeholderId, ...hidden] : []) {
      write(`objects/${id.slice(0, 2)}/${id.slice(2)}`, deflateSync(placeholder));
    }
    const replacements = hidden.map((id) => `${placeholderId} refs/replace/${id}\n`);
    write('packed-refs', [...refs.map(([id, name]) => `${id} ${name}\n`), ...replacements].join(''));
    const cut = [...parentsOf].filter(([, parents]) => parents.some((parent) => !parentsOf.has(parent)));
    const alreadyShallow = await shallowCommits(project);
    const shallow = [...cut.map(([id]) => id), ...alreadyShallow.filter((id) => parentsOf.has(id))];
    if (shallow.length > 0) write('shallow', `${shallow.join('\n')}\n`);

    const scratch = dirname(gitFolder);
    const tracked = new Set(splitOn('\0', index).map((line) => line.slice(line.indexOf('\t') + 1)));
    const absent = request.absent.filter((path) => tracked.has(path));
    const ours = [`--git-dir=${gitFolder}`, '-c', 'core.splitIndex=false'];
    await Promise.all([
      git(scratch, [...ours, 'index-pack', pack]),
      git(scratch, [...ours, 'update-index', '-z', '--index-info'], index).then(async () => {
        if (absent.length === 0) return;
        await git(
          scratch,
          [...ours, 'update-index', '--skip-worktree', '-z', '--stdin'],
          `${absent.join('\0')}\0`,
        );
      }),
    ]);
    return;
  }
  throw new GitFailure('even its last commit is too large');
}

async function recentCommits(
  project: string,
  head: string | null,
  depth: number,
): Promise<Map<string, string[]>> {
  const starts = head ? [head, ...(depth > 1 ? ['--branches'] : [])] : [];
  const lists = await Promise.all(
    starts.map((start) => git(project, ['rev-list', '--parents', `-${depth}`, start, '--'])),
  );
  const commits = splitOn('\n', lists.join('')).map((line) => line.split(' ') as [string, ...string[]]);
  return new Map(commits.map(([id, ...parents]) => [id, parents]));
}

async function shallowCommits(project: string): Promise<string[]> {
  const file = resolve(project, (await tryGit(project, ['rev-parse', '--git-path', 'shallow'])) ?? '');
  return lstatSync(file, { throwIfNoEntry: false })?.isFile()
    ? splitOn('\n', readFileSync(file, 'utf8'))
    : [];
}

async function withoutSecrets(objects: string, { project, secrets, isIncluded }: HistoryRequest) {
  const lines = splitOn('\n', objects);
  const suspects = lines.flatMap((line) => {
    const [, id = '', path = ''] = /^(\w+) (.+)$/.exec(line) ?? [];
    return secrets.has(path) || (hasSecretName(path) && !isIncluded(path)) ? [id] : [];
  });
  if (suspects.length === 0) return { kept: objects, hidden: [] };
  // A folder may bear a secret's name, and an empty file is the same object wherever it stands.
  const kinds = await git(project, ['cat-file', '--batch-check'], `${suspects.join('\n')}\n`);
  const hidden = new Set([...kinds.matchAll(/^(\w+) blob [1-9]/gm)].map((match) => match[1] ?? ''));
  const kept = lines.filter((line) => !hidden.has(line.split(' ', 1)[0] ?? ''));
  return { kept: `${kept.join('\n')}\n`, hidden: [...hidden] };
}

function configOf(identity: string | null, algorithm: string): string {
  const user = new Map([
    ['name', 'Caisson'],
    ['email', 'caisson@localhost'],
  ]);
  for (const [, key = '', value = ''] of (identity ?? '').matchAll(/^user\.(name|email) (.+)$/gm))
    user.set(key, value);
  return [
    '[core]',
    `repositoryformatversion = ${algorithm === 'sha1' ? 0 : 1}`,
    ...(algorithm === 'sha1' ? [] : ['[extensions]', `objectformat = ${algorithm}`]),
    '[gc]',
    'auto = 0',
    '[user]',
    ...[...user].map(([key, value]) => `${key} = "${value.replace(/["\\]/g, '\\$&')}"`),
    '',
  ].join('\n');
}
