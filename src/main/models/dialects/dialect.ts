import type { LanguageModelV4, LanguageModelV4CallOptions } from '@ai-sdk/provider';
import type { Reply } from '../../../shared/conversation.ts';
import type { Endpoint } from '../endpoint.ts';
import type { ModelRequest } from '../model.ts';
import type { Streamed } from '../stream.ts';

/** One provider's wire format: its SDK model, and what that leaves to us. */
export interface Dialect {
  model: LanguageModelV4;
  /** The call ids that it takes back. */
  callId: RegExp;
  /** If not, a tool's image follows the results, as a user message. */
  imagesInResults: boolean;
  /** Adds caching and other settings. */
  prepare?(call: LanguageModelV4CallOptions, request: ModelRequest): LanguageModelV4CallOptions;
  /** What a finished stream holds that the SDK does not read. */
  amend?(streamed: Streamed): Partial<Reply>;
}

export type Connect = (endpoint: Endpoint, modelId: string) => Dialect;

/** What Anthropic and OpenAI take as a call id or a tool name. */
export const PLAIN_WORD = /^[\w-]{1,64}$/;
