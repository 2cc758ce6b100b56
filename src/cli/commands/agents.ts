import { type AgentDefinition, describeError } from '../../shared/definitions.ts';
import { inertLine } from '../../shared/terminal-text.ts';
import { agentChoiceOf, type AgentChoiceOptions } from '../arguments.ts';
import { type FolderOption, projectOf, withApi } from '../engine.ts';
import { stderr, stdout } from '../output.ts';
import { definitionFacts, factLines } from '../present/session.ts';
import { glimpse, linesOf } from '../present/text.ts';
import { table } from '../terminal/cells.ts';

type Options = FolderOption & { json?: true };

/** The keys are those of the frontmatter. */
const asJson = ({ disallowedTools, ...definition }: AgentDefinition) => ({
  ...definition,
  disallowed_tools: disallowedTools,
});

const warn = (warnings: string[]): void =>
  stderr.print(...warnings.map((warning) => stderr.paint('yellow', `! ${inertLine(warning)}`)));

export const listAgents = (options: Options): Promise<void> =>
  withApi(async (api) => {
    const { agents, errors } = await api.agents.list({ project: projectOf(options) });
    const { paint } = stdout;
    const rows = agents.map(({ name, source, description }) => [
      paint('bold', inertLine(name)),
      paint('dim', inertLine(source.replace(`${projectOf(options)}/`, ''))),
      glimpse(description ?? '', 80),
    ]);
    if (options.json) stdout.printJson(agents.map(asJson), 2);
    else stdout.print(...table(rows));
    warn(errors.map((error) => `Not loaded: ${describeError(error)}`));
  });

export const showAgent = (options: Options & AgentChoiceOptions): Promise<void> =>
  withApi(async (api) => {
    const definition = await api.agents.show({ project: projectOf(options), agent: agentChoiceOf(options) });
    if (options.json) return stdout.printJson(asJson(definition), 2);
    stdout.print(
      ...factLines(definitionFacts(definition), stdout),
      '',
      linesOf(definition.prompt).join('\n'),
    );
    return warn(definition.warnings);
  });
