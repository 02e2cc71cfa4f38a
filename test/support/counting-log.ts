// A synthetic Claude Code log of any length, in which step N runs `echo N`.

const line = (type: string, uuid: string, parentUuid: string | null, message: object): string =>
  `${JSON.stringify({ type, uuid, parentUuid, sessionId: 'counting', message: { role: type, ...message } })}\n`;

export const PROMPT = line('user', 'u0', null, { content: 'Count.' });

/** Backtracks for some 20 ms on each step's command, so that an export of thousands outlasts a test that stops it. */
export const SLOW_PATTERN = '^(?=echo)(?:.?|.?){10}(?!)';

/** Claude Code records for the shell calls `from` up to `to`. The call `unanswered` gets no result. */
export function steps(from: number, to: number, unanswered = -1): string {
  let lines = '';
  for (let step = from; step < to; step++) {
    const use = { type: 'tool_use', id: `c${step}`, name: 'Bash', input: { command: `echo ${step}` } };
    const result = { type: 'tool_result', tool_use_id: use.id, content: `said ${step}` };
    lines += line('assistant', `a${step}`, `u${step}`, {
      id: `m${step}`,
      model: 'example',
      content: [use],
      stop_reason: 'tool_use',
    });
    lines += line('user', `u${step + 1}`, `a${step}`, { content: step === unanswered ? 'Go on.' : [result] });
  }
  return lines;
}
