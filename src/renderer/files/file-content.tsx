import { useCallback } from 'react';
import type { Change } from '../../shared/files.ts';
import { formatBytes } from '../../shared/format.ts';
import { inertLine } from '../../shared/terminal-text.ts';
import { api } from '../api/connection.ts';
import { useQuery } from '../api/use-query.ts';
import { Empty } from '../ui/notice.tsx';
import { BlobImage, imageOf } from './blob-image.tsx';
import { DiffLines } from './diff-lines.tsx';

/** How a file's content changed. It goes in a flex column of bounded height. */
export function FileContent({ file }: { file: Change }) {
  const { path, before, after } = file;
  if (before?.hash === after?.hash) return <Empty>The content is the same.</Empty>;
  const isImage = [before, after].every((entry) => !entry || imageOf(path, entry));
  return isImage ? <Images file={file} /> : <Diff key={`${before?.hash} ${after?.hash}`} file={file} />;
}

function Images({ file: { path, before, after } }: { file: Change }) {
  return (
    <div className="flex min-h-0 justify-center gap-3 overflow-y-auto p-3">
      {Object.entries({ Before: before, After: after }).map(([side, entry]) => {
        const image = imageOf(path, entry);
        if (!entry || !image) return null;
        return (
          <figure key={entry.hash} className="min-w-0 space-y-1">
            <figcaption className="caption">
              {side}, {formatBytes(entry.size)}
            </figcaption>
            <BlobImage
              {...image}
              alt={`${inertLine(path)}, ${side.toLowerCase()}`}
              className="max-h-[70vh]"
            />
          </figure>
        );
      })}
    </div>
  );
}

function Diff({ file: { before, after } }: { file: Change }) {
  const [old, fresh] = [before?.hash ?? null, after?.hash ?? null];
  const { data, error } = useQuery(
    useCallback(() => api.review.diff({ before: old, after: fresh }), [old, fresh]),
  );
  if (error) return <Empty>{inertLine(error)}</Empty>;
  if (!data) return null;
  if (data.kind === 'text')
    return data.hunks.length > 0 ? <DiffLines hunks={data.hunks} /> : <Empty>No text differs.</Empty>;
  const sizes = [before, after].flatMap((entry) => (entry ? formatBytes(entry.size) : [])).join(' → ');
  return (
    <Empty>
      {data.kind === 'binary' ? 'A binary file' : 'Too large to compare'}: {sizes}
    </Empty>
  );
}
