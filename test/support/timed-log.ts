// A synthetic Claude Code log with a clock, in which step N thinks for 1.5 s and then runs `echo N` for 0.3 s.

const START_MS = Date.UTC(2026, 0, 1);
const STEP_MS = 1800;
const ROUND_MS = 1500;

function line(type: string, uuid: string, parentUuid: string | null, atMs: number, message: object): string {
  const timestamp = new Date(START_MS + atMs).toJSON();
  return `${JSON.stringify({ type, uuid, parentUuid, sessionId: 'timed', timestamp, message: { role: type, ...message } })}\n`;
}

/** The steps `from` up to `to`. Step 0 brings the prompt with it. */
export function timedSteps(from: number, to: number): string {
  let lines = from === 0 ? line('user', 'u0', null, 0, { content: 'Count.' }) : '';
  for (let step = from; step < to; step++) {
    const id = `c${step}`;
    lines += line('assistant', `a${step}`, `u${step}`, step * STEP_MS + ROUND_MS, {
      id: `m${step}`,
      model: 'example',
      content: [{ type: 'tool_use', id, name: 'Bash', input: { command: `echo ${step}` } }],
      usage: { input_tokens: 10 + step, output_tokens: 20 },
    });
    lines += line('user', `u${step + 1}`, `a${step}`, (step + 1) * STEP_MS, {
      content: [{ type: 'tool_result', tool_use_id: id, content: `said ${step}` }],
    });
  }
  return lines;
}
