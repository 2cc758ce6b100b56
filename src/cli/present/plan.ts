import { describeRule, planGrant } from '../../shared/network-text.ts';
import type { PlanState, TaskStatus } from '../../shared/plan.ts';
import { inertLine } from '../../shared/terminal-text.ts';
import type { Paint } from '../output.ts';
import { hanging } from '../terminal/cells.ts';
import type { Page } from './page.ts';
import { indented, linesOf } from './text.ts';

export function planLines(plan: PlanState, { paint, columns }: Page): string[] {
  const { revision, summary, tasks, files = [], hosts = [] } = plan;
  const checkLines = (check: string | undefined) =>
    check
      ? linesOf(`check: ${check}`).map((line) => paint('cyan', line))
      : [paint('yellow', 'no check: it will be unverified')];
  const needs = (label: string, names: string[]) =>
    names.length > 0 ? hanging(`  ${label}: `, inertLine(names.join(', ')), columns) : [];
  return [
    paint('bold', revision > 1 ? `Plan, revision ${revision}` : 'Plan'),
    ...linesOf(summary).flatMap((line) => hanging('  ', line, columns)),
    ...tasks.flatMap(({ title, check }, index) => [
      ...hanging(`  ${index + 1}. `, inertLine(title), columns),
      ...indented(checkLines(check), '     '),
    ]),
    ...needs('Files', files),
    ...needs('Hosts', hosts.map(describeRule)),
    ...(hosts.length > 0 ? hanging('  ', planGrant('--yes'), columns) : []),
  ];
}

const TASK_MARKS = {
  pending: ['dim', '○', 'is not done'],
  failing: ['red', '✗', 'fails its check'],
  done: ['green', '✓', 'passes its check'],
  unverified: ['yellow', '?', 'is unverified, as it has no check'],
} as const satisfies Record<TaskStatus, unknown>;

export function taskLine({ tasks }: PlanState, index: number, paint: Paint): string {
  const [style, mark, words] = TASK_MARKS[tasks[index]?.status ?? 'pending'];
  return `${paint(style, `${mark} Task ${index + 1} of ${tasks.length} ${words}`)}: ${inertLine(tasks[index]?.title ?? '')}`;
}
