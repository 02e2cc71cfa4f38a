// Synthetic traces for the editor's tests, small enough to name every line that a test depends on.

export interface Step {
  tool: string;
  command: string;
  durationMs: number;
  failed?: boolean;
}

export const STEPS: Step[] = [
  { tool: 'Bash', command: 'npm run lint', durationMs: 420 },
  { tool: 'Shell', command: 'npm run migrate', durationMs: 75, failed: true },
  { tool: 'Bash', command: 'npm run deploy', durationMs: 2600 },
];

export const FRAGMENTS = ['The ', 'linter ', 'comes ', 'first, ', 'then ', 'the ', 'deploy.'];
const ROUND_MS = 1000;

/** A `claux` checkpoint with one round a step. The first round's reasoning comes in fragments. */
export function checkpoint(steps = STEPS, indent = 2): string {
  const details = FRAGMENTS.map((text) => ({ type: 'reasoning.text', text, index: 0 }));
  const reasoning = { type: 'reasoning', text: FRAGMENTS.join(''), details };
  let clock = 0;
  const parts = steps.map(({ tool, command, durationMs, failed = false }, index) => {
    const call = { id: `call_${index + 1}`, name: tool, input: { command } };
    const output = `output ${index + 1}`;
    const start = clock;
    clock += ROUND_MS + durationMs;
    const result = { type: 'tool_result', tool_use_id: call.id, content: output, is_error: failed || undefined };
    const times = { started_after_ms: start + ROUND_MS, duration_ms: durationMs };
    return {
      messages: [
        { role: 'assistant', content: [...(index === 0 ? [reasoning] : []), { type: 'tool_use', ...call }] },
        { role: 'user', content: [result] },
      ],
      entry: { ...call, output, is_error: failed, read_only: false, ...times },
      round: { index: index + 1, started_after_ms: start, duration_ms: ROUND_MS, status: 'completed' },
    };
  });
  const run = {
    schema_version: 2,
    model: 'synthetic/model',
    outcome: { status: 'running' },
    usage: { input_tokens: 0, output_tokens: 0, cache_read_tokens: 0, cache_creation_tokens: 0, cost_usd: null },
    messages: [{ role: 'user', content: 'Ship the release.' }, ...parts.flatMap((part) => part.messages)],
    tool_trace: parts.map((part) => part.entry),
    timing: { total_duration_ms: clock, model_rounds: parts.map((part) => part.round) },
  };
  return JSON.stringify(run, null, indent);
}

/** The same with one fault: the last call took a negative time. */
export function faultyCheckpoint(): string {
  return checkpoint().replace('"duration_ms": 2600', '"duration_ms": -2600');
}

function logRecord(index: number, role: 'user' | 'assistant', content: unknown): string {
  const response = role === 'assistant' && { id: `msg_${index}`, model: 'synthetic-model', stop_reason: 'tool_use' };
  const record = {
    type: role,
    uuid: `record-${index}`,
    parentUuid: index === 0 ? null : `record-${index - 1}`,
    sessionId: 'synthetic-session',
    isSidechain: false,
    timestamp: new Date(Date.UTC(2026, 0, 1, 0, 0, index)).toISOString(),
    message: { role, content, ...response },
  };
  return `${JSON.stringify(record)}\n`;
}

/** The first line of a Claude Code log. */
export const LOG_START = logRecord(0, 'user', 'Ship the release.');

/** The two lines of the log's turn number `turn`, from 1: a call and its result. */
export function logTurn(turn: number, command: string, output = 'done', answers = `toolu_${turn}`): string {
  return (
    logRecord(2 * turn - 1, 'assistant', [
      { type: 'tool_use', id: `toolu_${turn}`, name: 'Bash', input: { command } },
    ]) + logRecord(2 * turn, 'user', [{ type: 'tool_result', tool_use_id: answers, content: output }])
  );
}
