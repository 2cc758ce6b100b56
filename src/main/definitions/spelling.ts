/** Makes `allowed-tools`, `allowed_tools` and `AllowedTools` equal. */
export const squash = (word: string): string => word.toLowerCase().replaceAll(/[\s_-]/g, '');

/** Whether the words are equal but for one letter added, dropped, changed or swapped with the next. */
export function withinOneSlip(a: string, b: string): boolean {
  let same = 0;
  while (same < a.length && a[same] === b[same]) same += 1;
  const restsMatch = (skipA: number, skipB: number) => a.slice(same + skipA) === b.slice(same + skipB);
  const swapped = a[same] === b[same + 1] && a[same + 1] === b[same];
  return restsMatch(1, 1) || restsMatch(1, 0) || restsMatch(0, 1) || (swapped && restsMatch(2, 2));
}
