import { failureOf, ScriptFailure } from '../support/failure.ts';
import { runNode, toolScript } from '../support/run.ts';

const TYPESCRIPT_PROJECTS = ['tsconfig.json', 'src/renderer/tsconfig.json', 'src/preload/tsconfig.json'];

export const formatTask = (args: string[]): Promise<void> => runNode([toolScript('oxfmt'), ...args]);

export const formatCheckTask = (args: string[]): Promise<void> => formatTask(['--check', ...args]);

export const lintTask = (args: string[]): Promise<void> => runNode([toolScript('oxlint'), ...args]);

export async function typecheckTask(args: string[]): Promise<void> {
  const failed: string[] = [];
  for (const project of TYPESCRIPT_PROJECTS) {
    if (await failureOf(runNode([toolScript('typescript', 'tsc'), '-p', project, ...args])))
      failed.push(project);
  }
  if (failed.length > 0) throw new ScriptFailure(`The type check failed in ${failed.join(', ')}.`);
}
