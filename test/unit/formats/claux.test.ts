import { describe, expect, test } from 'vitest';
import { rolledUpTally } from '../../../src/core/model/tally';
import { read, readSample, sampleText, underlined } from '../../support/traces';

type Json = Record<string, unknown>;
interface Transcript extends Json {
  usage: Json;
  messages: { role: string; content: string | Json[] }[];
  tool_trace: Json[];
  timing: { total_duration_ms: number; model_rounds: Json[] };
}

function sample(change: (transcript: Transcript) => unknown = () => undefined): Transcript {
  const transcript = JSON.parse(sampleText('formats/claux.json')) as Transcript;
  change(transcript);
  return transcript;
}

function block(transcript: Transcript, message: number, index: number): Json {
  return (transcript.messages[message]?.content as Json[])[index] as Json;
}

function set(target: Json | undefined, values: Json): void {
  Object.assign(target ?? {}, values);
}

function compact(transcript: Transcript): void {
  transcript.messages.splice(
    0,
    3,
    { role: 'user', content: 'Here is a summary of our conversation so far:' },
    { role: 'assistant', content: 'Two TODO comments were found.' },
  );
  transcript.usage.output_tokens = 900;
}

test('merges fragments, and times calls and rounds', () => {
  const { summary, events, trace } = readSample('formats/claux.json');
  expect(summary).toMatchObject({ format: 'claux', status: 'completed', rounds: 3, toolCalls: 2, reasoningChars: 25 });
  expect(events.map(({ kind }) => kind).join(' ')).toBe('user round reasoning text call round call round text');
  expect(trace.calls.map(({ at, durationMs, basis, round }) => [at, durationMs, basis, round?.number])).toEqual([
    [1501, 21, 'measured', 1],
    [2425, 48, 'measured', 2],
  ]);
});

test('takes its keys in any order', () => {
  const reversed = Object.fromEntries(Object.entries(sample()).reverse());
  expect(read(reversed).events).toEqual(read(sample()).events);
});

test('version 1 has no times, and none is made up', () => {
  const { timing: _, ...v1 } = sample((t) => {
    t.schema_version = 1;
    t.tool_trace = t.tool_trace.map(({ id, name, input, output, is_error }) => ({ id, name, input, output, is_error }));
  });
  const { summary, events, problems } = read(v1);
  expect(summary).toMatchObject({ durationMs: null, modelMs: null, toolMs: null, rounds: 3 });
  expect(events.every(({ durationMs }) => durationMs === null)).toBe(true);
  expect(problems).toEqual([]);
});

test('reasoning comes from the fragments where there is no text, and is sealed where they are encrypted', () => {
  const joined = read(sample((t) => delete block(t, 1, 0).text));
  expect(joined.events[2]?.text).toBe('A search will count them.');
  const sealed = read(
    sample((t) => set(block(t, 1, 0), { text: undefined, details: [{ type: 'reasoning.encrypted', data: 'x' }] })),
  );
  expect(sealed.trace.events[2]?.extra?.sealed).toBe('encrypted');
});

test('after a compaction, calls that only the tool trace knows stay under their rounds', () => {
  const { trace, problems, events } = read(sample(compact));
  expect(problems).toEqual([]);
  expect(events[0]?.label).toBe('Context compacted');
  expect(trace.calls.map(({ name, round, status }) => [name, round?.number, status])).toEqual([
    ['Grep', 1, 'ok'],
    ['Bash', 2, 'ok'],
  ]);
});

test('the archive restores what a compaction took', () => {
  const { events, problems } = read(
    sample((t) => {
      t.archive = t.messages.map((message, id) => ({ id, message }));
      compact(t);
    }),
  );
  expect(problems).toEqual([]);
  expect(events.slice(0, 9)).toEqual(read(sample()).events);
});

test('a sub-agent nests under its call, and its report is counted once', () => {
  const usage = { input_tokens: 10, output_tokens: 7, cache_read_tokens: 0, cache_creation_tokens: 0, cost_usd: 0 };
  const report = {
    parent_tool_use_id: 'call_02',
    usage,
    model_rounds: [{ index: 1, started_after_ms: 0, duration_ms: 20, status: 'completed', usage }],
    tools: [
      { id: 'child_1', name: 'Read', input: {}, output: 'x', is_error: false, started_after_ms: 21, duration_ms: 3 },
    ],
  };
  const { trace, summary, problems } = read(
    sample((t) => {
      set(t.tool_trace[1], { sub_agent: report });
      t.sub_agents = [report];
      set(t.usage, { input_tokens: Number(t.usage.input_tokens) + 10, output_tokens: 130 });
    }),
  );
  expect(problems).toEqual([]);
  expect(summary).toMatchObject({ toolCalls: 3, subAgents: 1, usage: { outputTokens: 130 } });
  expect(trace.main.subAgents.map((thread) => rolledUpTally(thread).usage.outputTokens)).toEqual([7]);
  expect([trace.calls[2]?.at, trace.calls[2]?.parent?.id]).toEqual([2446, trace.calls[1]?.id]);
});

test('a call in the last message of a checkpoint is pending', () => {
  const { events, problems } = read(
    sample((t) => {
      t.outcome = { status: 'running' };
      t.messages.length = 4;
      t.tool_trace.length = 1;
    }),
  );
  expect(problems).toEqual([]);
  expect(events.filter(({ kind }) => kind === 'call').map(({ status }) => status)).toEqual(['ok', 'pending']);
});

test('a retried round takes no message', () => {
  const { trace, problems } = read(
    sample((t) => {
      t.timing.model_rounds.unshift({ started_after_ms: 0, duration_ms: 0, status: 'retry' });
      t.timing.model_rounds.forEach((round, index) => (round.index = index + 1));
    }),
  );
  expect(problems).toEqual([]);
  expect(trace.calls.map(({ round }) => round?.number)).toEqual([2, 3]);
});

test.each([
  ['Permission denied by the user', 'denied'],
  ['Permission denied (publickey).\nExit code: exit status: 255', 'error'],
  ['Not executed: provider stream failed', 'not-run'],
  ['Interrupted by user.', 'error'],
])('an error result %j has status %s', (output, status) => {
  const { trace } = read(
    sample((t) => {
      set(block(t, 4, 0), { content: output, is_error: true });
      set(t.tool_trace[1], { output, is_error: true });
    }),
  );
  expect(trace.calls[1]?.status).toBe(status);
});

describe('one fault gives one finding, on its token', () => {
  test.each<[string, string, (transcript: Transcript) => unknown]>([
    ['unknown-version', '3', (t) => (t.schema_version = 3)],
    ['record-mismatch', '"Glob"', (t) => set(t.tool_trace[0], { name: 'Glob' })],
    ['record-mismatch', '"call_01"', (t) => t.tool_trace.shift()],
    ['unanswered-call', '"call_01"', (t) => set(t.messages[2], { content: [] })],
    ['orphan-result', '"call_01"', (t) => (t.messages[1]?.content as Json[]).pop()],
    ['fragments-mismatch', '" will"', (t) => (block(t, 1, 0).details as Json[]).splice(1, 1)],
    ['sequence-order', '7', (t) => set(t.timing.model_rounds[1], { index: 7 })],
    ['usage-mismatch', '5', (t) => (t.usage.output_tokens = 5)],
    ['invalid-field', '"slow"', (t) => set(t.tool_trace[0], { duration_ms: 'slow' })],
    ['provider-error', '"error"', (t) => (t.outcome = { status: 'error', message: 'Overloaded' })],
  ])('%s at %s', (rule, token, change) => {
    const text = JSON.stringify(sample(change), null, 2);
    expect(read(text).findings.map((finding) => [finding.rule, underlined(text, finding)])).toEqual([[rule, token]]);
  });
});

test('a build that names the source of its cost keeps cached tokens out of the input', () => {
  const accounting = (more: Json): string => {
    const transcript = sample((t) => {
      for (const round of t.timing.model_rounds) delete round.usage;
      set(t.usage, { rounds: undefined, cost_source: undefined, ...more });
    });
    return read(transcript).summary.cacheAccounting;
  };
  expect([{}, { cost_source: 'provider' }].map(accounting)).toEqual(['unknown', 'separate']);
});

test('a cost that lacks some requests says so', () => {
  const { summary } = read(
    sample((t) => {
      set(t.usage, { cost_usd: null, cost_source: 'incomplete' });
      set(t.timing.model_rounds[0]?.usage as Json, { cost_usd: 0.25 });
    }),
  );
  expect(summary.usageNotes).toContain('Some requests have no price, so the cost is that of the others.');
});

test('a failed run is reported with the kind of its failure', () => {
  const outcome = { status: 'error', message: 'Slow down', failure: { kind: 'rate_limited' } };
  expect(read(sample((t) => (t.outcome = outcome))).findings).toMatchObject([
    { message: 'The run failed (rate_limited): "Slow down"' },
  ]);
});
