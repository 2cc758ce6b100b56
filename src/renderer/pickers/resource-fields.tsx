import { formatResource, parseResource } from '../../shared/resource-text.ts';
import { RESOURCE_NAMES, type ResourceName, type Resources } from '../../shared/resources.ts';
import { Field } from '../ui/form.tsx';

/** As typed. An empty field leaves its limit as it is. */
export type ResourcesDraft = Partial<Record<ResourceName, string>>;

const LABELS: Record<ResourceName, string> = {
  memory: 'Memory',
  cpus: 'CPUs',
  processes: 'Processes',
  output: 'Output a step',
  disk: 'Disk',
};

export const resourcesOf = (draft: ResourcesDraft): Partial<Resources> =>
  Object.fromEntries(
    RESOURCE_NAMES.flatMap((name) => (draft[name]?.trim() ? [[name, parseResource(name, draft[name])]] : [])),
  );

interface ResourceFieldsProps {
  draft: ResourcesDraft;
  current: Resources;
  onChange: (change: ResourcesDraft) => void;
}

export function ResourceFields({ draft, current, onChange }: ResourceFieldsProps) {
  return (
    <div role="group" aria-label="Limits of the sandbox" className="flex gap-2">
      {RESOURCE_NAMES.map((name) => (
        <Field
          key={name}
          label={LABELS[name]}
          placeholder={formatResource(name, current[name])}
          value={draft[name] ?? ''}
          onChange={(value) => onChange({ [name]: value })}
        />
      ))}
    </div>
  );
}
