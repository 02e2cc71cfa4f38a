// Records in Claude Code's shapes, for the tests of its two formats.
import { jsonLines } from './json-lines';

export type Fields = Record<string, unknown>;

export const text = (words: string): Fields => ({ type: 'text', text: words });

export const use = (id: string, name = 'Bash', input: Fields = { command: `echo ${id}` }): Fields => ({
  type: 'tool_use',
  id,
  name,
  input,
});

export const user = (content: unknown, more: Fields = {}): Fields => ({
  type: 'user',
  message: { role: 'user', content },
  ...more,
});

export const result = (id: string, more: Fields = {}, block: Fields = {}): Fields =>
  user([{ type: 'tool_result', tool_use_id: id, content: 'done', ...block }], more);

/** One line of the response `id`. */
export function assistant(id: string, block: Fields, message: Fields = {}, more: Fields = {}): Fields {
  const stop = block.type === 'tool_use' ? 'tool_use' : 'end_turn';
  const usage = { input_tokens: 3, output_tokens: 10 };
  return {
    type: 'assistant',
    message: { id, role: 'assistant', model: 'claude-a', content: [block], stop_reason: stop, usage, ...message },
    ...more,
  };
}

/** Chains the records as `u0`, `u1`, … a second apart, unless a record says otherwise. */
export function log(records: Fields[], prefix = 'u'): string {
  return jsonLines(
    records.map((record, index) => ({
      parentUuid: index === 0 ? null : `${prefix}${index - 1}`,
      uuid: `${prefix}${index}`,
      sessionId: 'session',
      timestamp: new Date(Date.UTC(2026, 0, 1) + index * 1000).toISOString(),
      ...record,
    })),
  );
}
