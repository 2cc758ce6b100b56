import { inertLine } from '../../shared/terminal-text.ts';

export const folderName = (path: string): string =>
  inertLine(path.split(/[/\\]/).findLast((part) => part !== '') ?? path);
