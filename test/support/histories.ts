// Small synthetic traces, in the formats that show each fault most plainly. The fuzzer uses them outside Vitest.
import { jsonLines } from './json-lines';

export function textOf(content: string | object): string {
  return typeof content === 'string' ? content : JSON.stringify(content, null, 2);
}

export const use = (id: string, name = 'Bash', input: object = { command: `echo ${id}` }): object => ({
  type: 'tool_use',
  id,
  name,
  input,
});
export const result = (id: string, content = 'done', isError = false): object => ({
  type: 'tool_result',
  tool_use_id: id,
  content,
  is_error: isError,
});
export const user = (...content: object[]): object => ({ role: 'user', content });
export const assistant = (...content: object[]): object => ({ role: 'assistant', content });
export const text = (words: string): object => ({ type: 'text', text: words });

/** An Anthropic request whose first message is a prompt. */
export function history(...messages: object[]): object {
  return {
    model: 'claude-synthetic',
    max_tokens: 100,
    system: 'Be brief.',
    messages: [user(text('Go.')), ...messages],
  };
}

export interface Step {
  name?: string;
  input?: object;
  output?: string;
  isError?: boolean;
}

/** A finished conversation with one call a round; the ids are c1, c2 and so on. */
export function conversation(...steps: Step[]): object {
  const turns = steps.flatMap(({ name, input, output, isError }, index) => [
    assistant(use(`c${index + 1}`, name, input)),
    user(result(`c${index + 1}`, output, isError)),
  ]);
  return history(...turns, assistant(text('Finished.')));
}

export const frames = {
  start: { type: 'message_start', message: { id: 'msg_1', role: 'assistant', model: 'claude-synthetic', content: [] } },
  open: (index: number, block: object = text('')): object => ({
    type: 'content_block_start',
    index,
    content_block: block,
  }),
  words: (index: number, words: string): object => ({
    type: 'content_block_delta',
    index,
    delta: { type: 'text_delta', text: words },
  }),
  json: (index: number, json: string): object => ({
    type: 'content_block_delta',
    index,
    delta: { type: 'input_json_delta', partial_json: json },
  }),
  close: (index: number): object => ({ type: 'content_block_stop', index }),
  reason: (reason: string): object => ({ type: 'message_delta', delta: { stop_reason: reason } }),
  stop: { type: 'message_stop' },
  error: { type: 'error', error: { type: 'overloaded_error', message: 'Overloaded' } },
};

/** A whole Anthropic stream around some block events. */
export function stream(blocks: object[], reason = 'end_turn'): string {
  return jsonLines([frames.start, ...blocks, frames.reason(reason), frames.stop]);
}

export function streamedText(...pieces: string[]): string {
  return stream([frames.open(0), ...pieces.map((piece) => frames.words(0, piece)), frames.close(0)]);
}

/** A pi session in which each entry is the parent of the next. */
export function session(...messages: object[]): string {
  const timestamp = '2026-01-01T00:00:00.000Z';
  const entries = messages.map((message, index) => ({
    type: 'message',
    id: `e${index}`,
    parentId: index > 0 ? `e${index - 1}` : null,
    timestamp,
    message,
  }));
  return jsonLines([{ type: 'session', version: 3, id: 'synthetic', timestamp, cwd: '/srv' }, ...entries]);
}

export const entries = {
  prompt: user(text('Go.')),
  asks: (id: string, stopReason = 'toolUse', command = `echo ${id}`): object => ({
    role: 'assistant',
    content: [{ type: 'toolCall', id, name: 'bash', arguments: { command } }],
    stopReason,
  }),
  answer: (id: string, words = 'done', isError = false): object => ({
    role: 'toolResult',
    toolCallId: id,
    toolName: 'bash',
    content: [text(words)],
    isError,
  }),
  says: { role: 'assistant', content: [text('Finished.')], stopReason: 'stop' },
};

/** A claux run whose one batch has these calls, each as [read-only, start, duration]. */
export function batch(...calls: [boolean, number, number][]): object {
  const ids = calls.map((_, index) => `c${index + 1}`);
  return {
    schema_version: 2,
    outcome: { status: 'running' },
    usage: {},
    messages: [
      { role: 'user', content: 'Go.' },
      assistant(...ids.map((id) => use(id))),
      user(...ids.map((id) => result(id))),
    ],
    tool_trace: calls.map(([readOnly, start, duration], index) => ({
      ...use(`c${index + 1}`),
      output: 'done',
      is_error: false,
      read_only: readOnly,
      started_after_ms: start,
      duration_ms: duration,
    })),
    timing: {
      total_duration_ms: 1000,
      model_rounds: [{ index: 1, started_after_ms: 0, duration_ms: 100, status: 'completed' }],
    },
  };
}
