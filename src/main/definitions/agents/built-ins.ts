import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { AgentDefinition, ToolName } from '../../../shared/definitions.ts';

export const DEFAULT_AGENT = 'general-purpose';

const INSPECTING_TOOLS: ToolName[] = ['read', 'grep', 'find', 'ls', 'bash', 'traces'];

/** Kept here rather than in frontmatter, so that starting up needs no YAML. */
const BUILT_INS: Pick<AgentDefinition, 'name' | 'description' | 'tools'>[] = [
  { name: DEFAULT_AGENT, description: 'Reads, changes and runs code for any task.', tools: null },
  {
    name: 'evaluator',
    description: 'Judges from its trace whether a past session did what was asked.',
    tools: INSPECTING_TOOLS,
  },
  {
    name: 'diagnostics-analyzer',
    description: 'Finds the root cause of a failed, slow or looping session.',
    tools: INSPECTING_TOOLS,
  },
  {
    name: 'ai-engineer',
    description: 'Builds and measures prompts, agents, skills and LLM features.',
    tools: null,
  },
];

export const builtInAgents = (resources: string): AgentDefinition[] =>
  BUILT_INS.map(({ name, description, tools }) => ({
    name,
    description,
    tools: tools && [...tools],
    disallowedTools: [],
    model: null,
    thinking: null,
    skills: null,
    prompt: readFileSync(join(resources, 'agents', `${name}.md`), 'utf8').trim(),
    source: 'built-in',
    warnings: [],
  }));
