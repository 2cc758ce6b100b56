/** One word for a POSIX shell, whatever the text holds. */
export const quoteForShell = (text: string): string => `'${text.replaceAll("'", String.raw`'\''`)}'`;
