import { quoteForShell } from '../../shared/shell.ts';
import { type StepContext, type ToolResult } from './tool.ts';

const SEARCH_SECONDS = 60;
const NO_MATCH = 1;

/** Hidden files count, as a project's settings are often in them; git's and ignored ones do not. */
const COMMON = ['--no-config', '--color=never', '--hidden', '--no-require-git', '--sort=path'];
const LAST = ['--glob=!.git', '--glob=!node_modules'];

export async function ripgrep(
  step: StepContext,
  options: string[],
  path: string | undefined,
): Promise<ToolResult> {
  const words = [...COMMON, ...options, ...LAST, ...(path ? ['--', path] : [])].map(quoteForShell);
  const result = await step.shell(`rg ${words.join(' ')} </dev/null`, SEARCH_SECONDS);
  return result.status === 'failed' && result.exitCode === NO_MATCH ? { response: '[no matches]' } : result;
}
