// Synthetic traces that are extreme in one way each, at any size.

export interface Extreme {
  name: string;
  /** The size at which it is tested and measured. */
  size: number;
  write(size: number): string;
}

const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));
const lines = (records: readonly unknown[]): string => records.map((record) => `${JSON.stringify(record)}\n`).join('');
const events = (frames: readonly unknown[]): string =>
  frames.map((frame) => `data: ${JSON.stringify(frame)}\n\n`).join('');
const at = (index: number): string => new Date(Date.UTC(2026, 0, 1) + index * 10).toISOString();

const use = (index: number, name = 'Read'): object => ({
  type: 'tool_use',
  id: `c${index}`,
  name,
  input: { file_path: `f${index}` },
});
const result = (index: number): object => ({ type: 'tool_result', tool_use_id: `c${index}`, content: 'ok' });
const user = (content: unknown): object => ({ role: 'user', content });
const assistant = (content: unknown, id = 'm'): object => ({ id, role: 'assistant', model: 'model', content });

function logRecord(index: number, message: object, parent: number | null = index > 0 ? index - 1 : null): object {
  const type = 'model' in message ? 'assistant' : 'user';
  const parentUuid = parent === null ? null : `u${parent}`;
  return { parentUuid, uuid: `u${index}`, sessionId: 's', timestamp: at(index), type, message };
}

function turn(index: number): object {
  return index % 2 ? assistant([{ type: 'text', text: 'Yes.' }], `m${index}`) : user('Go on.');
}

function span(index: number, size: number): object {
  const spanId = (number: number): string => (number + 1).toString(16).padStart(16, '0');
  const attributes: Record<string, string> =
    index % 2
      ? { 'gen_ai.operation.name': 'execute_tool', 'gen_ai.tool.name': 'ask' }
      : { 'gen_ai.operation.name': 'invoke_agent' };
  return {
    traceId: '1'.repeat(32),
    spanId: spanId(index),
    parentSpanId: index > 0 ? spanId(index - 1) : '',
    name: 'work',
    startTimeUnixNano: `${1_800_000_000_000 + index}000000`,
    endTimeUnixNano: `${1_800_000_000_000 + 2 * size - index}000000`,
    attributes: Object.entries(attributes).map(([key, stringValue]) => ({ key, value: { stringValue } })),
  };
}

export const EXTREMES = {
  callsInOneMessage: {
    name: 'calls in one message',
    size: 100_000,
    write: (size) =>
      JSON.stringify({ messages: [user('Go.'), assistant(times(size, use)), user(times(size, result))] }),
  },
  callsInOneRound: {
    name: 'calls in one round of a log',
    size: 100_000,
    write: (size) =>
      lines(
        times(2 * size, (index) =>
          logRecord(index, index < size ? assistant([use(index)]) : user([result(index - size)])),
        ),
      ),
  },
  callsInOneChoice: {
    name: 'calls in one streamed choice',
    size: 100_000,
    write(size) {
      const call = (index: number): object => ({
        index,
        id: `c${index}`,
        function: { name: 'f', arguments: `{"n":${index}}` },
      });
      const choices = times(size, (index): object => ({ index: 0, delta: { tool_calls: [call(index)] } }));
      choices.push({ index: 0, delta: {}, finish_reason: 'tool_calls' });
      return events(choices.map((choice) => ({ id: 'r', object: 'chat.completion.chunk', choices: [choice] })));
    },
  },
  parentChain: {
    name: 'records in one parent chain',
    size: 100_000,
    write: (size) => lines(times(size, (index) => logRecord(index, turn(index)))),
  },
  nestedSpans: {
    name: 'spans, each inside the last',
    size: 100_000,
    write: (size) =>
      JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans: times(size, (index) => span(index, size)) }] }] }),
  },
  nestedAgents: {
    name: 'sub-agents, each inside the last',
    size: 100_000,
    write: (size) =>
      lines(
        times(size + 1, (index) => ({
          type: 'assistant',
          session_id: 's',
          timestamp: at(index),
          parent_tool_use_id: index > 0 ? `c${index - 1}` : null,
          message: assistant([use(index, 'Task')], `m${index}`),
        })),
      ),
  },
  fragments: {
    name: 'fragments in one block',
    size: 1_000_000,
    write: (size) =>
      events([
        { type: 'message_start', message: assistant([]) },
        { type: 'content_block_start', index: 0, content_block: { type: 'thinking', thinking: '' } },
      ]) +
      events([{ type: 'content_block_delta', index: 0, delta: { type: 'thinking_delta', thinking: 'so ' } }]).repeat(
        size,
      ) +
      events([
        { type: 'content_block_stop', index: 0 },
        { type: 'message_delta', delta: { stop_reason: 'end_turn' } },
        { type: 'message_stop' },
      ]),
  },
  damagedLines: {
    name: 'damaged lines',
    size: 100_000,
    write: (size) => times(size, (index) => `${lines([logRecord(index, turn(index))])}{"type":"us\n`).join(''),
  },
  damagedIndentedRecords: {
    name: 'indented records that lost their ends',
    size: 100_000,
    write: (size) => {
      const whole = (index: number): string => `${JSON.stringify(logRecord(index, turn(index)), null, 1)}\n`;
      return whole(0) + whole(1) + '{\n "type": "user",\n'.repeat(size) + whole(2);
    },
  },
  findings: {
    name: 'findings in one record',
    size: 100_000,
    write: (size) => JSON.stringify({ messages: [user('Go.'), assistant(times(size, use)), user('And?')] }, null, 1),
  },
} satisfies Record<string, Extreme>;
