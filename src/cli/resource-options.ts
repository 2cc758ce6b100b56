import { type Command, InvalidArgumentError } from 'commander';
import { messageOf } from '../shared/errors.ts';
import { formatResource, parseResource } from '../shared/resource-text.ts';
import { DEFAULT_RESOURCES, RESOURCE_NAMES, type ResourceName, type Resources } from '../shared/resources.ts';

export type ResourceOptions = Partial<Record<`max${Capitalize<ResourceName>}`, number>>;

const HELP: Record<ResourceName, [value: string, meaning: string]> = {
  memory: ['size', "the sandbox's memory"],
  cpus: ['n', "the sandbox's CPUs"],
  processes: ['n', "the sandbox's processes and threads"],
  output: ['size', 'output a step'],
  disk: ['size', 'disk for the workspace, home and /tmp'],
};

export function withResourceOptions(command: Command): Command {
  for (const name of RESOURCE_NAMES) {
    const [value, meaning] = HELP[name];
    const help = `${meaning} (default: ${formatResource(name, DEFAULT_RESOURCES[name])})`;
    command.option(`--max-${name} <${value}>`, help, (text) => {
      try {
        return parseResource(name, text);
      } catch (error) {
        throw new InvalidArgumentError(messageOf(error));
      }
    });
  }
  return command;
}

export function resourcesOf(options: ResourceOptions): Partial<Resources> | undefined {
  const {
    maxMemory: memory,
    maxCpus: cpus,
    maxProcesses: processes,
    maxOutput: output,
    maxDisk: disk,
  } = options;
  const resources = { memory, cpus, processes, output, disk };
  return Object.values(resources).some((value) => value !== undefined) ? resources : undefined;
}
