import { DEFAULT_TOOLS, type AgentDefinition, type ToolName } from '../../shared/definitions.ts';

/** The tools that a definition leaves its agent. A denial always wins. */
export function effectiveTools(definition: Pick<AgentDefinition, 'tools' | 'disallowedTools'>): ToolName[] {
  const denied = new Set(definition.disallowedTools);
  // A monitor runs any shell command.
  if (denied.has('bash')) denied.add('monitor');
  return (definition.tools ?? DEFAULT_TOOLS).filter((tool) => !denied.has(tool));
}
