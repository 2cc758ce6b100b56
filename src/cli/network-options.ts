import { type Command, InvalidArgumentError, Option } from 'commander';
import type { Settings } from '../shared/commands.ts';
import { NETWORK_MODES, type NetworkMode, parseRule, RULE_FORMS } from '../shared/hosts.ts';
import { repeated } from './arguments.ts';

export interface NetworkOptions {
  allowHost?: string[];
  network?: NetworkMode;
}

function rules(text: string, earlier?: string[]): string[] {
  const rule = parseRule(text);
  if (rule === null) throw new InvalidArgumentError(`Give ${RULE_FORMS}.`);
  return repeated(rule, earlier);
}

export const withNetwork = (command: Command): Command =>
  command
    .option('--allow-host <rule>', `let the sandbox reach ${RULE_FORMS} (repeatable)`, rules)
    .addOption(
      new Option('--network <mode>', 'ask about a new host, open every public one, or refuse it').choices(
        NETWORK_MODES,
      ),
    );

export const networkOf = ({ allowHost: allow, network: mode }: NetworkOptions): Settings['network'] =>
  allow || mode ? { allow, mode } : undefined;
