import { GuestFailure } from '../sandbox/pipe.ts';
import { type StepContext, ToolFailure } from './tool.ts';

const REASONS: Record<string, string> = {
  ENOENT: 'it does not exist',
  ENOTDIR: 'part of the path is not a folder',
  EEXIST: 'part of the path is a file',
  EISDIR: 'it is a folder',
  EACCES: 'permission denied',
  EROFS: 'it is read-only',
  ENOSPC: 'the disk is full',
};

/** Turns the guest's error about a file into a sentence for the model. */
export async function explaining<Result>(
  step: StepContext,
  verb: string,
  path: string,
  work: Promise<Result>,
) {
  try {
    return await work;
  } catch (error) {
    if (!(error instanceof GuestFailure)) throw error;
    const inWorkspace = `${path.replace(/^(\/workspace|\.)\//, '')}/`;
    const leftOut = step.trace.view.leftOut.find((item) =>
      inWorkspace.startsWith(item.path.replace(/\/?$/, '/')),
    );
    const reason =
      error.code === 'ENOENT' && leftOut
        ? `${leftOut.path} was left out of the workspace (${leftOut.reason}). If you need it, ask the user to include it`
        : (REASONS[error.code ?? ''] ?? error.message);
    throw new ToolFailure(`Cannot ${verb} ${path}: ${reason}.`);
  }
}
