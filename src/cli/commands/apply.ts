import { Problem } from '../../shared/errors.ts';
import { type FolderOption, projectOf, withCaisson } from '../engine.ts';
import type { ExitCode } from '../exit.ts';
import { stdout } from '../output.ts';
import { applyAndReport } from '../run/apply.ts';

interface ApplyOptions extends FolderOption {
  undo?: true;
  save?: string[];
  acceptBranch?: true;
}

export function apply(given: string, options: ApplyOptions): Promise<ExitCode> {
  const { undo, save, acceptBranch } = options;
  if (undo && (save || acceptBranch))
    throw new Problem('usage', '--undo takes neither --save nor --accept-branch.');
  // An apply that has begun is finished and reported, even after Ctrl+C.
  return withCaisson('none', async ({ api }) => {
    const id = await api.sessions.find({ id: given, project: projectOf(options) });
    return applyAndReport(api, id, undo ? { type: 'undo' } : { type: 'apply', save, acceptBranch }, stdout);
  });
}
