import { Random, type Spread } from './random';
import { Text } from './text';

const FRAGMENTS: Spread = [5, 15, 400, 2500, 7000, 8000];
const OUTPUT_LENGTH: Spread = [10, 60, 600, 4000, 12_000, 20_000];

/** As claux writes it: two spaces a level. */
function indented(value: unknown, depth: number): string {
  return JSON.stringify(value, null, 2).replaceAll('\n', `\n${'  '.repeat(depth)}`);
}

function reasoningOf(text: string): object {
  const pieces = text.match(/\s*\S{1,6}|\s+/gu) ?? [];
  const details = pieces.map((piece) => ({ format: 'unknown', index: 0, text: piece, type: 'reasoning.text' }));
  return { type: 'reasoning', text, details };
}

/** A healthy synthetic transcript, nearly all of it reasoning in fragments of a few characters. */
export function* clauxDocument(bytes: number, seed = 2): Iterable<string> {
  const random = new Random(seed);
  const text = new Text(random);
  const tools: object[] = [];
  const rounds: object[] = [];
  const usage = { input_tokens: 3000, output_tokens: 500, cache_read_tokens: 0, cache_creation_tokens: 0 };
  let now = 0;
  const timed = (durationMs: number): object => ({
    started_after_ms: (now += durationMs + 1) - durationMs,
    duration_ms: durationMs,
  });

  yield '{\n  "schema_version": 2,\n  "model": "example/reasoner",\n  "outcome": {\n    "status": "running"\n  },\n';
  yield `  "messages": [\n    ${indented({ role: 'user', content: text.prose(2000) }, 2)}`;
  for (let written = 0; written < bytes;) {
    const call = { id: `call_${random.token(24)}`, name: 'Bash', input: { command: text.output(120) } };
    const output = text.output(random.size(OUTPUT_LENGTH));
    const reasoning = reasoningOf(text.prose(random.size(FRAGMENTS) * 4));
    const messages = [
      { role: 'assistant', content: [reasoning, { type: 'tool_use', ...call }] },
      { role: 'user', content: [{ type: 'tool_result', tool_use_id: call.id, content: output }] },
    ];
    rounds.push({ index: rounds.length + 1, ...timed(random.between(900, 40_000)), status: 'completed', usage });
    tools.push({ ...call, output, is_error: false, read_only: false, ...timed(random.between(5, 900)) });
    const piece = messages.map((message) => `,\n    ${indented(message, 2)}`).join('');
    written += Buffer.byteLength(piece) + output.length + 700;
    yield piece;
  }
  const total = Object.fromEntries(Object.entries(usage).map(([field, count]) => [field, count * rounds.length]));
  yield `\n  ],\n  "tool_trace": ${indented(tools, 1)},\n  "usage": ${indented(total, 1)},\n`;
  yield `  "timing": ${indented({ total_duration_ms: now, model_rounds: rounds }, 1)}\n}\n`;
}
