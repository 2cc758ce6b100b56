import { TOKEN_FRAGMENT } from '../../shared/doors.ts';

const KEY = 'token';

/** Moves a token from the address bar to this origin's storage, where a reload or another tab finds it. */
export function takeToken(): void {
  if (!location.hash.startsWith(TOKEN_FRAGMENT)) return;
  const token = location.hash.slice(TOKEN_FRAGMENT.length);
  if (/^\w+$/.test(token)) localStorage.setItem(KEY, token);
  history.replaceState(null, '', '#/');
}

export const storedToken = (): string | null => localStorage.getItem(KEY);
