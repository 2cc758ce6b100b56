import {
  type AgentCatalog,
  type AgentDefinition,
  type DefinitionError,
  describeError,
} from '../../../shared/definitions.ts';
import { Problem } from '../../../shared/errors.ts';
import { errorIn } from '../fault.ts';
import { anywhere, MARKDOWN_EXTENSION, type Boundary, type SearchFolder } from '../files/boundary.ts';
import { readDefinition, wholeText } from '../files/read.ts';
import { walk } from '../files/walk.ts';
import { nameFromPath, parseAgent } from './parse-agent.ts';

/** A broken file keeps its names, so that no later definition can stand in for it. */
type AgentFile = { names: [declared: string, ofFile?: string] } & (
  | { agent: AgentDefinition }
  | { error: DefinitionError }
);

/** One step of the search order. */
export interface Shelf {
  /** Null for the built-in agents. */
  folder: string | null;
  files: AgentFile[];
  /** Links that are not followed, and so define nothing. */
  refused?: DefinitionError[];
  /** Folders that could hold any name. */
  unlisted?: DefinitionError[];
}

const NAME_LINE = /^[ \t]*["']?name["']?[ \t]*[:=][ \t]*["']?([^"'#\r\n]+)/im;

const isAgentFile = (path: string) =>
  MARKDOWN_EXTENSION.test(path) && nameFromPath(path).toLowerCase() !== 'readme';

export const readAgentFile = async (file: string): Promise<AgentDefinition> =>
  parseAgent(wholeText(await readDefinition(file, anywhere)), file);

export async function scanAgents(folder: SearchFolder): Promise<Shelf> {
  const { files: paths, refused, unlisted } = await walk(folder);
  const files: AgentFile[] = [];
  for (const path of paths.filter(isAgentFile)) files.push(await load(path, folder.boundary));
  for (const error of refused.filter(({ file }) => isAgentFile(file))) {
    files.push({ names: [nameFromPath(error.file)], error });
  }
  return { folder: folder.path, files, refused: refused.filter(({ file }) => !isAgentFile(file)), unlisted };
}

async function load(path: string, boundary: Boundary): Promise<AgentFile> {
  const ofFile = nameFromPath(path);
  let text = '';
  try {
    const excerpt = await readDefinition(path, boundary);
    text = excerpt.text;
    const agent = await parseAgent(wholeText(excerpt), path);
    return { names: [agent.name, ofFile], agent };
  } catch (error) {
    const declared = NAME_LINE.exec(text.replaceAll('\0', ''))?.[1]?.trim();
    return { names: [declared ?? ofFile, ofFile], error: errorIn(path, error) };
  }
}

/** Within a folder, a file that has the name both ways wins, then one that declares it, then one so called. */
function winnerOf(
  shelves: Shelf[],
  name: string,
): { agent: AgentDefinition } | { error: DefinitionError } | null {
  const wanted = name.toLowerCase();
  for (const { files, unlisted } of shelves) {
    const declaring = files.filter(({ names }) => names[0].toLowerCase() === wanted);
    const called = files.filter(({ names }) => (names[1] ?? names[0]).toLowerCase() === wanted);
    const winner = declaring.find((file) => called.includes(file)) ?? declaring[0] ?? called[0];
    if (winner) return winner;
    if (unlisted?.[0]) return { error: unlisted[0] };
  }
  return null;
}

export function catalogOf(shelves: Shelf[]): AgentCatalog {
  return {
    agents: shelves
      .flatMap(({ files }) => files)
      .flatMap((file) =>
        'agent' in file && winnerOf(shelves, file.agent.name) === file ? [file.agent] : [],
      ),
    errors: shelves.flatMap(({ files, refused = [], unlisted = [] }) => [
      ...files.flatMap((file) => ('error' in file ? [file.error] : [])),
      ...refused,
      ...unlisted,
    ]),
    searched: shelves.flatMap(({ folder }) => folder ?? []),
  };
}

export function chooseAgent(shelves: Shelf[], name: string): AgentDefinition {
  const winner = winnerOf(shelves, name);
  if (winner && 'agent' in winner) return winner.agent;
  throw new Problem('usage', winner ? describeError(winner.error) : explainAbsence(name, catalogOf(shelves)));
}

function explainAbsence(name: string, { agents, errors, searched }: AgentCatalog): string {
  return [
    `No agent is named "${name}". Searched:`,
    ...searched.map((folder) => `  ${folder}`),
    `Agents: ${agents.map((agent) => agent.name).join(', ')}`,
    ...errors.map((error) => `Not loaded: ${describeError(error)}`),
  ].join('\n');
}
