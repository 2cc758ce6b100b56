import type { ProviderFailure } from './failure.ts';

const OVERFLOW = [
  /prompt (is )?too long/i, // Anthropic, Ollama
  /exceed(s|ed)?( the| model| available| max| maximum)* context[ _](window|length|limit|size)/i, // OpenAI, llama.cpp
  /context[ _](window|length|size)[ _](has been )?exceeded/i, // OpenAI, LM Studio
  /input token count.*exceeds the maximum/i, // Google
  /request payload size exceeds the limit/i, // Google, for the size in bytes
  /maximum (context|prompt|model) length/i, // OpenRouter, vLLM, Mistral, xAI
  /(greater|longer) than the (model's )?context length|context overflows/i, // LM Studio, Together
  /reduce the length of the messages/i, // Groq
  /request too large for .* tokens per min/i, // OpenAI: more than a minute's allowance, so waiting cannot help
];

const WINDOW = [
  /> (\d+) maximum/,
  /context limit: \d+ \+ \d+ > (\d+)/,
  /tokens allowed \(?(\d+)/,
  /(?:context|prompt|model) (?:length|size) (?:is |of (?:only )?|\()(\d+)/,
  /(\d+) maximum context length/,
  /n_ctx"?: ?(\d+)/,
];

/** Null when the failure is about something else. */
export function overflowIn({ message, evidence }: ProviderFailure): { window: number | null } | null {
  const text = `${message} ${evidence.body ?? ''}`;
  if (evidence.status !== 413 && !OVERFLOW.some((pattern) => pattern.test(text))) return null;
  const stated = WINDOW.map((pattern) => pattern.exec(text)?.[1]).find(Boolean);
  return { window: Number(stated) || null };
}
