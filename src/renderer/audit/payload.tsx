import { useState } from 'react';
import type { Json } from '../../shared/conversation.ts';
import { inertLine } from '../../shared/terminal-text.ts';
import { Few, LongText } from '../ui/bounded.tsx';
import { Checkbox } from '../ui/form.tsx';
import { Section } from '../ui/section.tsx';

const asJson = (value: Json | undefined) => JSON.stringify(value ?? null, null, 2);

/** Field by field, so that code reads as code; as JSON, every byte can be told apart. */
export function Payload({ payload }: { payload: Json }) {
  const [wantsJson, setWantsJson] = useState(false);
  const fields =
    payload && typeof payload === 'object' && !Array.isArray(payload) ? Object.entries(payload) : [];
  return (
    <Section title="Payload" aside={<Checkbox label="JSON" checked={wantsJson} onChange={setWantsJson} />}>
      {wantsJson || fields.length === 0 ? (
        <LongText text={asJson(payload)} className="code-block max-h-96 overflow-y-auto" />
      ) : (
        <div className="code-block grid max-h-96 grid-cols-[fit-content(10rem)_1fr] gap-x-4 gap-y-1 overflow-y-auto">
          <Few items={fields} first={20}>
            {([name, value]) => (
              <div key={name} className="col-span-2 grid grid-cols-subgrid">
                <span className="wrap-break-word text-soft">{inertLine(name)}</span>
                <LongText text={typeof value === 'string' ? value : asJson(value)} className="min-w-0" />
              </div>
            )}
          </Few>
        </div>
      )}
    </Section>
  );
}
