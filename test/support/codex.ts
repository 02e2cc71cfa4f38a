// Builds the records of synthetic Codex rollouts.
import { jsonLines } from './json-lines';

export const START = Date.parse('2026-03-02T09:00:00Z');

export interface Line {
  type: string;
  payload: unknown;
  ordinal?: number;
}

/** A version 7 UUID made `ms` after the start. */
export function idAt(ms: number): string {
  const hex = (START + ms).toString(16).padStart(12, '0');
  return `${hex.slice(0, 8)}-${hex.slice(8)}-7000-8000-000000000000`;
}

export const item = (payload: object): Line => ({ type: 'response_item', payload });
export const event = (type: string, rest: object = {}): Line => ({ type: 'event_msg', payload: { type, ...rest } });
export const completed = (value: object, rest: object = {}): Line => event('item_completed', { item: value, ...rest });
export const meta = (rest: object = {}): Line => ({
  type: 'session_meta',
  payload: { id: idAt(0), timestamp: new Date(START).toISOString(), ...rest },
});
export const message = (role: string, text: string): Line =>
  item({ type: 'message', role, content: [{ type: role === 'assistant' ? 'output_text' : 'input_text', text }] });
export const prompt = (text: string): Line[] => [message('user', text), event('user_message', { message: text })];
export const answer = (text: string): Line[] => [event('agent_message', { message: text }), message('assistant', text)];
export const call = (id: string, name = 'exec_command', args: object = { cmd: 'ls' }): Line =>
  item({ type: 'function_call', call_id: id, name, arguments: JSON.stringify(args) });
export const output = (id: string, value: unknown = 'done'): Line =>
  item({ type: 'function_call_output', call_id: id, output: value });
export const usage = (tokens: number): object => ({
  input_tokens: tokens * 10,
  output_tokens: tokens,
  total_tokens: tokens * 11,
});
export const count = (last: number, total: number): Line =>
  event('token_count', { info: { last_token_usage: usage(last), total_token_usage: usage(total) } });

/** The records are stamped one second apart. */
export function rollout(...lines: (Line | Line[])[]): string {
  return jsonLines(lines.flat().map((line, index) => ({ timestamp: new Date(START + index * 1000), ...line })));
}
