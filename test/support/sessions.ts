// Synthetic Claude Code sessions with known figures, for tables of runs.

export interface SessionCall {
  tool: string;
  input: object;
  /** Makes the call fail with this message. */
  error?: string;
}

export interface Session {
  /** Makes its ids its own. */
  name: string;
  prompt?: string;
  model?: string;
  /** Of January 2026, at noon. */
  day?: number;
  seconds?: number;
  /** Of its last round. The others record none. */
  outputTokens?: number;
  calls?: SessionCall[];
}

/** A dollar for each thousand tokens of output, for every model that starts with `model-`. */
export const PRICES = { 'model-*': { input: 0, output: 1000 } };

/** The prompt is on line 1, call N on line 2N, and the answer on the last line. */
export function sessionLog(session: Session): string {
  const {
    name,
    prompt = `Task ${name}`,
    model = 'model-a',
    day = 1,
    seconds = 10,
    outputTokens = 100,
    calls = [],
  } = session;
  const idOf = (kind: string, index: number): string =>
    `${kind}_01${Buffer.from(`${index} of session ${name}`).toString('hex')}`;
  const round = (index: number, block: object, stop: string, tokens: number): object => ({
    role: 'assistant',
    id: idOf('msg', index),
    model,
    content: [block],
    stop_reason: stop,
    usage: { input_tokens: 10, output_tokens: tokens },
  });
  const messages = [
    { role: 'user', content: prompt },
    ...calls.flatMap(({ tool, input, error }, index) => {
      const id = idOf('toolu', index);
      const result = { type: 'tool_result', tool_use_id: id, content: error ?? 'done', is_error: error !== undefined };
      return [
        round(index, { type: 'tool_use', id, name: tool, input }, 'tool_use', 0),
        { role: 'user', content: [result] },
      ];
    }),
    round(calls.length, { type: 'text', text: `Finished ${name}.` }, 'end_turn', outputTokens),
  ];
  const lineOf = (message: object, index: number): string => {
    const ms = Date.UTC(2026, 0, day, 12) + (seconds * 1000 * index) / (messages.length - 1);
    const ids = { uuid: `${name}-${index}`, parentUuid: index ? `${name}-${index - 1}` : null, sessionId: name };
    return `${JSON.stringify({ type: 'model' in message ? 'assistant' : 'user', ...ids, timestamp: new Date(ms), message })}\n`;
  };
  return messages.map(lineOf).join('');
}

export const shell = (command: string, error?: string): SessionCall => ({ tool: 'Bash', input: { command }, error });
export const write = (file_path: string): SessionCall => ({ tool: 'Write', input: { file_path, content: 'new' } });

/** A dataset of short conversations, every second of which has a score of 1. */
export function conversations(count: number): string {
  const rowOf = (number: number): string => {
    const messages = [
      { role: 'user', content: `What does invoice ${number} come to?` },
      { role: 'assistant', content: `It comes to ${number * 2}.` },
    ];
    return `${JSON.stringify({ messages, reward: number % 2 })}\n`;
  };
  return Array.from({ length: count }, (_, number) => rowOf(number)).join('');
}
