import type { FileChange, PathProblem } from './files.ts';

export interface ReviewFile extends FileChange {
  /** A new file that git would ignore, or too large to record. It is written only when asked for. */
  ignored: boolean;
  /** Why it deserves a look: it would run by itself on the host, say. */
  risk: string | null;
  /** The deleted path that had the same content. */
  renamedFrom: string | null;
}

export interface Review {
  files: ReviewFile[];
  filesSeq: number;
  canUndo: boolean;
}

export interface Hunk {
  oldStart: number;
  oldLines: number;
  newStart: number;
  newLines: number;
  /** Each starts with a space, `+`, `-` or `\`. */
  lines: string[];
}

/** `large`: too big, or too different, to compare in good time. */
export type FileDiff = { kind: 'text'; hunks: Hunk[] } | { kind: 'binary' } | { kind: 'large' };

export type ApplyResult =
  | { status: 'applied'; files: FileChange[]; unsaved: string[] }
  | { status: 'conflict'; conflicts: PathProblem[] }
  | { status: 'needs-review'; risks: PathProblem[] }
  | { status: 'branch-changed'; from: string | null; to: string | null };
