import { mkdirSync } from 'node:fs';
import { join, relative } from 'node:path';
import { listSome } from '../../shared/format.ts';
import { Definitions } from '../definitions/definitions.ts';

type Places = ConstructorParameters<typeof Definitions>[0];

/** The user's own definitions and the built-in ones, with nothing of the project's. */
export function definitionsWithout({ home, resources }: Places): Definitions {
  const nowhere = join(home, 'untrusted');
  mkdirSync(nowhere, { recursive: true });
  return new Definitions({ project: nowhere, home, resources });
}

/** Names what an untrusted project would have had Caisson load. */
export async function describeUnloaded(places: Places): Promise<string> {
  const definitions = new Definitions(places);
  const [{ agents, errors }, { skills }, context] = await Promise.all([
    definitions.agents(),
    definitions.skills(),
    definitions.context(),
  ]);
  const sources = [
    ...agents.map(({ source }) => source),
    ...errors.map(({ file }) => file),
    ...skills.map(({ folder }) => folder),
  ];
  const own = sources.filter((path) => path.startsWith(join(places.project, '/')));
  const paths = [...own, context?.path ?? []].flat().map((path) => relative(places.project, path));
  return `This folder is untrusted. ${paths.length > 0 ? `Not loaded: ${listSome(paths, 30)}` : 'It has no agents, skills or context files.'}`;
}
