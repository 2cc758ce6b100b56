import type { Attempt, Step } from './attempt.ts';

const SHOWN_CHARACTERS = 300;

function oneLine(text: string): string {
  const line = text.trim().replaceAll(/\r?\n/g, '\\n');
  return line.length > SHOWN_CHARACTERS ? `${line.slice(0, SHOWN_CHARACTERS)}…` : line;
}

function describeStep({ n, action, payload, response, outcome }: Step): string[] {
  const changes = outcome.files.map(({ change, path }) => `${change} ${path}`);
  return [
    `${n}. ${action} ${oneLine(JSON.stringify(payload))}`,
    `   ${[outcome.status, ...changes].join(', ')}: ${oneLine(response)}`,
  ];
}

export function describeAttempt({ exit, steps, solved, seconds }: Attempt): string {
  return [
    ...(steps.length > 0 ? steps.flatMap(describeStep) : ['The model called no tool.']),
    `Reply: ${oneLine(exit.stdout)}`,
    ...(exit.code === 0 ? [] : exit.stderr.trimEnd().split('\n').slice(-3)),
    `${solved ? 'Solved' : 'NOT solved'}, exit ${exit.code}, ${seconds} s`,
  ]
    .map((line) => `  ${line}`)
    .join('\n');
}
