import { useMemo } from 'react';
import type { Hunk } from '../../shared/review.ts';
import { LongText } from '../ui/bounded.tsx';
import { VirtualList } from '../ui/virtual-list.tsx';

interface Line {
  sign: string;
  text: string;
  oldNumber?: number;
  newNumber?: number;
}

const LOOKS: Record<string, string> = {
  '+': 'bg-good/12',
  '-': 'bg-bad/12',
  '@': 'bg-panel text-soft',
  '\\': 'text-soft',
};

function linesOf({ oldStart, oldLines, newStart, newLines, lines }: Hunk): Line[] {
  let [oldNumber, newNumber] = [oldStart, newStart];
  const numbered = lines.map((line): Line => {
    const sign = line.charAt(0);
    return {
      sign,
      text: line.slice(1).replace(/\r$/, '␍'),
      oldNumber: sign === ' ' || sign === '-' ? oldNumber++ : undefined,
      newNumber: sign === ' ' || sign === '+' ? newNumber++ : undefined,
    };
  });
  return [{ sign: '@', text: `@@ -${oldStart},${oldLines} +${newStart},${newLines} @@` }, ...numbered];
}

export function DiffLines({ hunks }: { hunks: Hunk[] }) {
  const lines = useMemo(() => hunks.flatMap(linesOf), [hunks]);
  return (
    <VirtualList label="Diff" items={lines} rowHeight={18} className="font-mono text-xs [tab-size:4]">
      {({ sign, text, oldNumber, newNumber }) => (
        <div className={`grid grid-cols-[3rem_3rem_1.5rem_1fr] pr-2 ${LOOKS[sign] ?? ''}`}>
          <span className="text-right text-soft select-none">{oldNumber}</span>
          <span className="text-right text-soft select-none">{newNumber}</span>
          <span className="text-center whitespace-pre select-none">{sign === '@' ? ' ' : sign}</span>
          <LongText text={text} className="min-w-0" />
        </div>
      )}
    </VirtualList>
  );
}
