import { hrefOf, select } from '../routes.ts';
import { useSession } from '../session/context.ts';
import { Empty } from '../ui/notice.tsx';
import { useListKeys } from '../ui/shortcuts.ts';
import { VirtualList } from '../ui/virtual-list.tsx';
import { StepDetail } from './step-detail.tsx';
import { StepLine } from './step-line.tsx';

export function AuditScreen({ n }: { n: number }) {
  const { id, view } = useSession();
  const step = view.steps[n - 1] ?? view.steps[0];
  useListKeys(view.steps, (step?.n ?? 0) - 1, (next) => select(hrefOf(id, 'audit', next.n)));
  if (!step) return <Empty>No step has run yet.</Empty>;
  return (
    <>
      <VirtualList
        label="Steps"
        items={view.steps}
        rowHeight={28}
        selected={step.n - 1}
        className="w-72 shrink-0 border-r p-2 xl:w-96"
      >
        {(row) => (
          <a href={hrefOf(id, 'audit', row.n)} aria-current={row.n === step.n} className="choice h-7">
            <span className="min-w-4 shrink-0 text-right text-xs text-soft tabular-nums">{row.n}</span>
            <StepLine step={row} />
          </a>
        )}
      </VirtualList>
      <StepDetail key={step.n} step={step} />
    </>
  );
}
