import { useState } from 'react';

/** State that survives a reload and a visit to another screen. `key` must not change. */
export function useDraft<Value>(key: string, initial: Value): [Value, (value: Value) => void] {
  const [value, setValue] = useState(() => {
    const kept = sessionStorage.getItem(key);
    return kept === null ? initial : (JSON.parse(kept) as Value);
  });
  const keep = (next: Value) => {
    setValue(next);
    try {
      sessionStorage.setItem(key, JSON.stringify(next));
    } catch {
      // Over the storage quota. An older draft must not come back in its place.
      sessionStorage.removeItem(key);
    }
  };
  return [value, keep];
}
