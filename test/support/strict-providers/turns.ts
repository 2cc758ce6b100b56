import type { ServerResponse } from 'node:http';
import { AFTER_REASONING, type Answer, type Wire } from './wire.ts';

export interface ScriptedReply {
  reasoning?: string;
  text?: string;
  /** `rawArgs` is sent as it is; Gemini's format has no room for arguments that are not JSON. */
  calls?: { name: string; args?: object; rawArgs?: string; id?: string }[];
  finish?: 'length' | 'refused';
  usage?: Answer['usage'];
  /** In place of the last event: drop the connection, end it cleanly, go silent, or send an overload error. */
  fault?: 'cut' | 'end' | 'stall' | 'error';
}

export type Turn =
  | ScriptedReply
  | { status: number; message?: string; body?: object | string; headers?: Record<string, string> }
  /** The provider's own error for a prompt beyond this many tokens. */
  | { overflow: number };

export interface Occasion {
  wire: Wire;
  model: string;
  serial: number;
  requestBytes: number;
}

export function send(
  response: ServerResponse,
  status: number,
  body: object | string,
  headers?: object,
): void {
  response.writeHead(status, { 'content-type': 'application/json', ...headers });
  response.end(typeof body === 'string' ? body : JSON.stringify(body));
}

export function play(turn: Turn, occasion: Occasion, response: ServerResponse): void {
  const { wire } = occasion;
  if ('overflow' in turn) return send(response, 400, wire.overflow(turn.overflow));
  if ('status' in turn) {
    const { status, message = `Scripted ${status}`, body, headers } = turn;
    return send(response, status, body ?? wire.error(status, message), headers);
  }
  const events = wire.events(answerTo(turn, occasion)).map(asEvent);
  response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
  const unfinished = events.slice(0, -1).join('');
  if (!turn.fault) response.end(events.join('') + (wire.trailer ?? ''));
  else if (turn.fault === 'cut') response.write(unfinished, () => response.destroy());
  else if (turn.fault === 'stall') response.write(unfinished);
  else response.end(unfinished + (turn.fault === 'error' ? asEvent(wire.streamError) : ''));
}

const asEvent = (data: object): string =>
  `${'type' in data ? `event: ${String(data.type)}\n` : ''}data: ${JSON.stringify(data)}\n\n`;

function answerTo(reply: ScriptedReply, { model, serial, requestBytes }: Occasion): Answer {
  const { reasoning, text, calls = [], finish = 'complete', usage } = reply;
  const prefix = reasoning === undefined ? 'call' : AFTER_REASONING;
  return {
    model,
    serial,
    reasoning,
    text,
    calls: calls.map(({ name, args = {}, rawArgs, id }, index) => ({
      id: id ?? `${prefix}_${serial}_${index}`,
      name,
      input: rawArgs ?? JSON.stringify(args),
    })),
    finish,
    usage: usage ?? { input: Math.ceil(requestBytes / 4), cached: 0, output: 20 },
  };
}
