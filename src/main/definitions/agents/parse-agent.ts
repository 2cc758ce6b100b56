import { basename } from 'node:path';
import { THINKING_LEVELS, type Thinking } from '../../../shared/conversation.ts';
import type { AgentDefinition } from '../../../shared/definitions.ts';
import { Fault, type Warn } from '../fault.ts';
import { MARKDOWN_EXTENSION } from '../files/boundary.ts';
import { PLAIN_KEYS } from '../frontmatter/keys.ts';
import { fieldOf, listText, parseFrontmatter, textOf } from '../frontmatter/parse.ts';
import type { Field } from '../frontmatter/values.ts';
import { squash } from '../spelling.ts';
import { effectiveTools } from '../tools.ts';
import { combineLimits, limitsOf, type Limits } from './limits.ts';
import { refuseStrayLimits } from './stray-limits.ts';

const MAX_NAME_LENGTH = 100;

export const nameFromPath = (file: string): string =>
  basename(file)
    .replace(MARKDOWN_EXTENSION, '')
    .replace(/\.agent$/i, '');

/** Throws a `Fault` rather than return more tools than the text's author meant. */
export async function parseAgent(text: string, source: string): Promise<AgentDefinition> {
  const warnings = new Set<string>();
  const warn: Warn = (message) => warnings.add(`${source}: ${message}`);
  if (text.includes('\uFFFD')) warn('some characters are not valid UTF-8; save the file as UTF-8');

  const frontmatter = await parseFrontmatter(text);
  const { fields, body } = frontmatter;
  const definition = {
    name: readName(fields) ?? nameFromPath(source),
    description: textOf(fields, 'description'),
    ...readLimits(fields, warn),
    model: readModel(fields, warn),
    thinking: readThinking(fields, warn),
    skills: readSkills(fields),
    prompt: body,
    source,
  };
  refuseStrayLimits(frontmatter, definition.tools !== null);
  if (fields.length === 0 && body === '') throw new Fault('is empty');

  if (definition.disallowedTools.includes('bash') && effectiveTools(definition).includes('python')) {
    warn('bash is denied, but python can still run commands; deny it too');
  }
  return { ...definition, warnings: [...warnings] };
}

/** Also warns about each key that is mended, repeated or unused. */
function readLimits(fields: Field[], warn: Warn): Limits {
  const limits = fields.flatMap((field) => {
    const limit = limitsOf(field, warn);
    const key = squash(field.key);
    if (!limit && !PLAIN_KEYS.has(key)) {
      warn(`"${field.key}" is not a key that Caisson uses, and is ignored`);
      return [];
    }
    if (field.isMended) warn(`"${field.key}" is not valid YAML, and is read as plain text`);
    if (fieldOf(fields, key) !== field) {
      warn(
        `"${field.key}" is repeated on line ${field.line}; ${limit ? 'both limits hold' : 'the first is used'}`,
      );
    }
    return limit ?? [];
  });
  return combineLimits(limits);
}

function readName(fields: Field[]): string | null {
  const name = textOf(fields, 'name');
  if (name === null || (name.length <= MAX_NAME_LENGTH && !/\p{Cc}/u.test(name))) return name;
  throw new Fault(
    `"name" must be one line of up to ${MAX_NAME_LENGTH} characters`,
    fieldOf(fields, 'name')?.line,
  );
}

function readModel(fields: Field[], warn: Warn): string | null {
  if (Array.isArray(fieldOf(fields, 'model')?.read())) {
    warn('"model" is a list, and is ignored; name one model');
    return null;
  }
  const model = textOf(fields, 'model');
  return model?.toLowerCase() === 'inherit' ? null : model;
}

function readThinking(fields: Field[], warn: Warn): Thinking | null {
  const written = textOf(fields, 'thinking')?.toLowerCase();
  if (written === undefined || written === 'inherit') return null;
  if (written === 'false' || written === 'none') return 'off';
  const level = THINKING_LEVELS.find((each) => each === written);
  if (!level) warn(`"thinking: ${written}" is ignored; use one of ${THINKING_LEVELS.join(', ')}`);
  return level ?? null;
}

function readSkills(fields: Field[]): string[] | null {
  const field = fieldOf(fields, 'skills');
  return field ? [...new Set(listText(field.read(), field).match(/[^\s,;"'[\]]+/g))] : null;
}
