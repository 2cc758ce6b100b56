import { assert, describe, expect, test } from 'vitest';
import { keyFor, STRICT_MODELS } from '../../support/strict-providers/index.ts';
import { answered, LS, talkTo, user } from './harness.ts';

type Damage = [what: string, from: string | RegExp, to: string, refusal: RegExp];

const LONE_SURROGATE: Damage = ['a lone surrogate', 'Hello', '\\ud83d', /surrogate/];
const CHAT: Damage[] = [
  ['an unpaired call', /,\{"role":"tool".*?("ok"\}|\}\}\]\})/, '', /must be followed by tool messages/],
  ['a result for another call', '"tool_call_id":"', '"tool_call_id":"x', /must be followed by tool messages/],
  ['arguments that are not JSON', '"arguments":"{', '"arguments":"', /JSON/],
  ['an empty list of tools', /"tools":.*\}\}\]/, '"tools":[]', /empty array/],
];

/** Ways to spoil a request that the server has just accepted. */
const DAMAGE: Record<keyof typeof STRICT_MODELS, Damage[]> = {
  anthropic: [
    ['an unpaired call', '"type":"tool_result"', '"type":"text","text":"x"', /corresponding `tool_result`/],
    ['dropped thinking', /\{"type":"thinking".*?\},/, '', /Expected `thinking`/],
    ['altered thinking', 'Thought', 'Other', /Invalid `signature`/],
    ['an empty text block', '"Hello"', '""', /non-whitespace/],
    ['a bad id', /reasoned_/g, 'a.b:', /should match pattern/],
    [
      'too many breakpoints',
      /"type":"tool_\w+"|"name":"bash"/g,
      '$&,"x":{"cache_control":{}}',
      /maximum of 4/,
    ],
  ],
  openai: [
    ['an unpaired call', /,\{"type":"function_call_output".*?\}/, '', /No tool output/],
    ['dropped reasoning', /\{"type":"reasoning".*?\]\},/, '', /required 'reasoning' item/],
    ['altered reasoning', '"encrypted_content":"', '"encrypted_content":"x', /could not be verified/],
    ['reasoning by reference', '"encrypted_content":', '"other":', /not persisted/],
    ['a long id', /reasoned_/g, 'x'.repeat(70), /call_id/],
    [
      'a strict tool with an optional parameter',
      '"strict":false',
      '"strict":true',
      /every key in properties/,
    ],
  ],
  google: [
    [
      'an unpaired call',
      /\{"functionResponse".*?\}\}\}/,
      '{"text":"x"}',
      /number of function response parts/,
    ],
    ['a dropped signature', /,"thoughtSignature":".*?"/, '', /missing a thought_signature/],
    ['an altered signature', '"thoughtSignature":"', '"thoughtSignature":"x', /Corrupted/],
    ['empty text', '"Hello"', '""', /empty text/],
  ],
  openrouter: [
    ['dropped reasoning', '"reasoning_details"', '"other"', /must be preserved/],
    ['altered reasoning', 'Thought', 'Other', /Invalid `signature`/],
    ['a bad id', /reasoned_/g, 'a.b:', /should match pattern/],
  ],
  compatible: CHAT,
};

async function acceptedRequest(name: string) {
  const { ask, server } = await talkTo(name, [{ reasoning: 'Thought', calls: [LS] }]);
  await ask([user('Hello'), ...answered(await ask())]);
  const [, request] = server.requests;
  assert(request);
  const { provider, path, raw } = request;
  async function post(body: string, key = keyFor(provider)) {
    const headers = { authorization: `Bearer ${key}`, 'x-api-key': key, 'x-goog-api-key': key };
    const response = await fetch(server.url + path, { method: 'POST', headers, body });
    return { status: response.status, text: await response.text() };
  }
  return { raw, post };
}

describe.each(['anthropic', 'openai', 'google', 'openrouter', 'compatible'] as const)(
  'the strict %s server',
  (format) => {
    test('wants its key', async () => {
      const { raw, post } = await acceptedRequest(STRICT_MODELS[format]);
      expect([(await post(raw)).status, (await post(raw, '')).status]).toEqual([200, 401]);
    });

    test.each([LONE_SURROGATE, ...DAMAGE[format]])('refuses %s', async (_, from, to, refusal) => {
      const { raw, post } = await acceptedRequest(STRICT_MODELS[format]);
      expect(await post(raw.replace(from, to))).toEqual({
        status: 400,
        text: expect.stringMatching(refusal),
      });
    });
  },
);
