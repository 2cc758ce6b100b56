import type { Settings } from '../../shared/commands.ts';
import { formatTokens, parseAmount } from '../../shared/format.ts';
import { LIMIT_NAMES, type LimitName, type Limits } from '../../shared/limits.ts';
import { Field } from '../ui/form.tsx';

/** As typed. An empty field leaves its setting as it is. */
export type LimitsDraft = Partial<Record<LimitName | 'include', string>>;

export const LIMIT_LABELS: Record<LimitName, string> = {
  steps: 'Steps',
  tokens: 'Tokens',
  minutes: 'Minutes',
  cost: 'US dollars',
};

/** Undefined for an empty field. */
export function amountIn(label: string, typed = ''): number | undefined {
  if (!typed.trim()) return undefined;
  const amount = parseAmount(typed.trim());
  if (amount > 0) return amount;
  throw new Error(`${label} must be a number above zero, such as 50 or 100k.`);
}

export function settingsOf(draft: LimitsDraft): Pick<Settings, 'limits' | 'include'> {
  return {
    limits: Object.fromEntries(LIMIT_NAMES.map((name) => [name, amountIn(LIMIT_LABELS[name], draft[name])])),
    include: (draft.include ?? '')
      .split(',')
      .map((glob) => glob.trim())
      .filter(Boolean),
  };
}

interface LimitFieldsProps {
  draft: LimitsDraft;
  current: Limits;
  onChange: (draft: LimitsDraft) => void;
}

export function LimitFields({ draft, current, onChange }: LimitFieldsProps) {
  const bind = (name: keyof LimitsDraft) => ({
    value: draft[name] ?? '',
    onChange: (value: string) => onChange({ ...draft, [name]: value }),
  });
  return (
    <>
      <div className="flex gap-2">
        {LIMIT_NAMES.map((name) => (
          <Field
            key={name}
            label={LIMIT_LABELS[name]}
            placeholder={name === 'tokens' ? formatTokens(current[name]) : String(current[name])}
            {...bind(name)}
          />
        ))}
      </div>
      <Field
        label="Ignored or secret files to copy in"
        placeholder=".env.test, data/**"
        {...bind('include')}
      />
    </>
  );
}
