import { isUtf8 } from 'node:buffer';
import { clip, listSome } from '../../shared/format.ts';
import { ToolFailure } from './tool.ts';

const MAX_COUNTED_MATCHES = 50;

// One character a byte, so that what is not replaced is not decoded either.
const asBytes = (text: string) => Buffer.from(text.replaceAll('\r\n', '\n')).toString('latin1');
const lineAt = (text: string, offset: number) => text.slice(0, offset).split('\n').length;

/** Replaces the one place where `old` stands. Line endings need not match, and every other byte stays. */
export function replaceOnce(file: Buffer, old: string, replacement: string): { bytes: Buffer; line: number } {
  const raw = file.toString('latin1');
  const text = raw.replaceAll('\r\n', '\n');
  const [wanted, fresh] = [asBytes(old), asBytes(replacement)];
  if (wanted === fresh) throw new ToolFailure('old and new are the same, so nothing would change.');
  if (/[\x80-\xff]/.test(wanted + fresh) && !isUtf8(file)) {
    throw new ToolFailure(
      'This file is not UTF-8, so old and new must be plain ASCII. Leave the other characters out of both, or edit the file with a script that names its encoding.',
    );
  }
  const start = onlyMatch(text, wanted);

  // Only what differs is rewritten, so the lines given as context keep their own endings.
  const shortest = Math.min(wanted.length, fresh.length);
  let lead = 0;
  let trail = 0;
  while (lead < shortest && wanted[lead] === fresh[lead]) lead++;
  while (lead + trail < shortest && wanted.at(-1 - trail) === fresh.at(-1 - trail)) trail++;
  const from = rawOffset(raw, 0, start + lead);
  const to = rawOffset(raw, from, wanted.length - lead - trail);

  const nearestBreak = raw.includes('\n', from) ? raw.indexOf('\n', from) : raw.lastIndexOf('\n');
  const inserted = fresh
    .slice(lead, fresh.length - trail)
    .replaceAll('\n', raw[nearestBreak - 1] === '\r' ? '\r\n' : '\n');
  return {
    bytes: Buffer.from(raw.slice(0, from) + inserted + raw.slice(to), 'latin1'),
    line: lineAt(text, start + lead),
  };
}

/** Goes `length` characters on from `from`, with a CRLF counting as one. */
function rawOffset(raw: string, from: number, length: number): number {
  let end = from + length;
  for (let pair = raw.indexOf('\r\n', from); pair !== -1 && pair < end; pair = raw.indexOf('\r\n', pair + 2))
    end++;
  return end;
}

function onlyMatch(text: string, wanted: string): number {
  const matches: number[] = [];
  for (
    let at = text.indexOf(wanted);
    at !== -1 && matches.length < MAX_COUNTED_MATCHES;
    at = text.indexOf(wanted, at + 1)
  ) {
    matches.push(at);
  }
  const [first] = matches;
  if (first === undefined) throw new ToolFailure(`old was not found. ${hint(text, wanted)}`);
  if (matches.length === 1) return first;
  const lines = listSome([...new Set(matches.map((at) => String(lineAt(text, at))))], 10);
  throw new ToolFailure(
    `old matches more than one place (line ${lines}). Add the lines around it, so that it matches one.`,
  );
}

function hint(text: string, wanted: string): string {
  const squeeze = (line: string) => line.replace(/[ \t]+/g, ' ').trim();
  const wantedLines = wanted.replace(/^\s*\n/, '').split('\n');
  const lines = text.split('\n');
  const opening = squeeze(wantedLines[0] ?? '');
  const index = opening ? lines.findIndex((line) => squeeze(line).includes(opening)) : -1;
  if (index === -1) return 'Read the file, and copy the text exactly.';
  const there = Buffer.from(lines.slice(index, index + wantedLines.length).join('\n'), 'latin1').toString();
  return `Line ${index + 1} starts like it, and there the file has exactly:\n${clip(there, 2000)}`;
}
