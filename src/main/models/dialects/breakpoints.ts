export const EPHEMERAL = { type: 'ephemeral' };

/**
 * Marks the messages where Anthropic's cache should end: the system prompt, this request, and the request
 * before, which the API would not find by itself more than 20 blocks back.
 */
export function withBreakpoints<T extends { role: string }>(messages: T[], mark: (message: T) => T): T[] {
  const previousEnd = messages.findLastIndex(({ role }) => role === 'assistant') - 1;
  return messages.map((message, index) =>
    message.role === 'system' || index === previousEnd || index === messages.length - 1
      ? mark(message)
      : message,
  );
}
