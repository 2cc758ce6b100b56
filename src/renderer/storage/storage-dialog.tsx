import { HardDrive, Trash2 } from 'lucide-react';
import { useState } from 'react';
import { formatSize, formatTotal, type StorageItem, unkept } from '../../shared/storage.ts';
import { inertLine } from '../../shared/terminal-text.ts';
import { api } from '../api/connection.ts';
import { useAction } from '../api/use-action.ts';
import { useQuery } from '../api/use-query.ts';
import { Button, IconButton } from '../ui/button.tsx';
import { Dialog } from '../ui/dialog.tsx';
import { Failure, Notice } from '../ui/notice.tsx';

const survey = () => api.storage.survey({});

export function StorageButton() {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button look="quiet" icon={HardDrive} className="m-2" onClick={() => setOpen(true)}>
        Storage
      </Button>
      {isOpen && <StorageDialog onClose={() => setOpen(false)} />}
    </>
  );
}

function StorageDialog({ onClose }: { onClose: () => void }) {
  const { data: surveyed, error: surveyError } = useQuery(survey);
  const { run, busy, error } = useAction();
  const [pruned, setPruned] = useState<StorageItem[]>([]);
  const free = (session?: string) =>
    run(async () => {
      const results = await api.storage.prune({ session });
      setPruned((earlier) => [...earlier, ...results]);
    });
  const freed = unkept(pruned);
  const items = surveyed
    ?.filter(({ id }) => !freed.some((gone) => gone.id === id))
    .map((item) => pruned.findLast(({ id }) => id === item.id) ?? item);
  const freeable = unkept(items ?? []);

  return (
    <Dialog title="Storage" onClose={onClose}>
      <p className="text-soft">
        A session whose sandbox is freed keeps its files and history. It loses its installed dependencies and
        its home folder.
      </p>
      <Failure error={error ?? surveyError} />
      {freed.length > 0 && <Notice tone="good">Freed {formatTotal(freed)}.</Notice>}
      {!items && !surveyError && <p className="text-soft">Measuring…</p>}
      {items && (
        <>
          <Button look="primary" disabled={busy || freeable.length === 0} onClick={() => free()}>
            {freeable.length > 0 ? `Free ${formatTotal(freeable)}` : 'Nothing to free'}
          </Button>
          <ul className="divide-y">
            {items.map((item) => (
              <li key={item.id} className="flex h-8 items-center gap-3">
                <span title={inertLine(item.id)} className="min-w-0 flex-1 truncate">
                  {inertLine(item.title)}
                </span>
                {item.kept && (
                  <span className="max-w-72 truncate text-xs text-soft">Kept: {inertLine(item.kept)}</span>
                )}
                {!item.kept && item.kind === 'sandbox' && !busy && (
                  <IconButton icon={Trash2} label="Free this sandbox" onClick={() => free(item.id)} />
                )}
                <span className="w-16 shrink-0 text-right tabular-nums">{formatSize(item)}</span>
              </li>
            ))}
          </ul>
        </>
      )}
    </Dialog>
  );
}
