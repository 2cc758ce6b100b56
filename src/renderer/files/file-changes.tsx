import { type Change, type PathProblem, withKind } from '../../shared/files.ts';
import { inert, inertLine } from '../../shared/terminal-text.ts';
import { Few } from '../ui/bounded.tsx';
import { Disclosure } from '../ui/disclosure.tsx';
import { FileContent } from './file-content.tsx';
import { FileLabel, FileTags } from './file-label.tsx';

const FIRST_FILES = 20;

/** Each file opens to its diff or its pictures. The first `open` do so at once. */
export function FileChanges({ changes, open = 0 }: { changes: Change[]; open?: number }) {
  return (
    <div>
      <Few items={changes} first={FIRST_FILES}>
        {(change, index) => {
          const file = withKind(change);
          const summary = (
            <>
              <FileLabel file={file} wraps />
              <FileTags file={file} />
            </>
          );
          return (
            <Disclosure key={file.path} summary={summary} startsOpen={index < open}>
              <div className="flex max-h-[28rem] flex-col overflow-hidden rounded-md border">
                <FileContent file={file} />
              </div>
            </Disclosure>
          );
        }}
      </Few>
    </div>
  );
}

export const PathProblems = ({ problems }: { problems: PathProblem[] }) => (
  <Few items={problems} first={FIRST_FILES}>
    {({ path, reason }, index) => (
      <p key={index}>
        <span className="code">{inertLine(path)}</span>: {inert(reason)}
      </p>
    )}
  </Few>
);
