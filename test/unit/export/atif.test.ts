import { join } from 'node:path';
import { expect, test } from 'vitest';
import { countCodePoints, readArguments, readBody } from '../../../src/core/model/body';
import { statusOf } from '../../../src/core/model/events';
import { asString } from '../../../src/core/source/node';
import { assistant, log, result, text, use, user } from '../../support/claude-records';
import { exportPath } from '../../support/exports';
import { formatSamples, jsonLines, read, type Reading, readPath, SAMPLES, scratchFile } from '../../support/traces';

interface Trajectory {
  steps: { metrics?: { completion_tokens?: number; prompt_tokens?: number }; tool_calls?: { arguments: unknown }[] }[];
}

/** ATIF puts a sub-agent's calls where it was started, so the order is compared within each conversation. */
function essence({ trace, summary }: Reading): unknown {
  const { rounds, toolCalls, failedCalls, subAgents, status, usage } = summary;
  // Thoughts in an answer's tags are not counted, but ATIF has only one place for reasoning.
  const inline = trace.events.flatMap((event) =>
    event.kind === 'reasoning' && event.extra?.badge === 'inline' ? [asString(readBody(event.body))] : [],
  );
  const reasoningChars = summary.reasoningChars + countCodePoints(inline.join(''));
  const calls = [...new Set(trace.calls.map(({ thread }) => thread))].map((thread) =>
    trace.calls
      .filter((call) => call.thread === thread)
      .map((call) => [call.name, statusOf(call), call.durationMs, readArguments(call.input) ?? {}]),
  );
  const tokens = { ...usage, inputTokens: summary.promptTokens ?? usage.inputTokens };
  return { rounds, toolCalls, failedCalls, reasoningChars, subAgents, status, tokens, calls: new Set(calls) };
}

async function roundTrip(path: string): Promise<{ back: Reading; trajectory: Trajectory }> {
  const { text: json } = await exportPath(path, { form: 'atif' });
  const back = read(json);
  expect(back.summary.format).toBe('atif');
  expect(back.findings).toEqual([]);
  expect(essence(back)).toEqual(essence(readPath(path)));
  return { back, trajectory: JSON.parse(json) as Trajectory };
}

test.each([...formatSamples(), 'healthy-run.json', 'broken-run.json', 'claude-code-session.jsonl'])(
  '%s reads back the same, with no finding',
  async (name) => {
    expect((await roundTrip(join(SAMPLES, name))).trajectory.steps.length).toBeGreaterThan(0);
  },
);

test('missing and repeated ids become unique in their step, and free text is wrapped', async () => {
  const call = (id: string | undefined, text: string): object => ({
    id,
    type: 'function',
    function: { name: 'f', arguments: text },
  });
  const calls = [call('a', '{"n":1}'), call('a', 'free text'), call('a-2', '[1]'), call(undefined, '{"n":')];
  const messages = [
    { role: 'user', content: 'Go.' },
    { role: 'assistant', tool_calls: calls },
    { role: 'tool', tool_call_id: 'a', content: 'one' },
    { role: 'assistant', content: 'Done.' },
  ];
  const { back, trajectory } = await roundTrip(scratchFile(JSON.stringify({ messages })));
  expect(new Set(back.trace.calls.map(({ callId }) => callId)).size).toBe(4);
  expect(trajectory.steps[1]?.tool_calls?.map((each) => each.arguments)).toEqual([
    { n: 1 },
    { input: 'free text' },
    { input: [1] },
    { input: '{"n":' },
  ]);
});

test.each([50, 4])('the steps add up to a stated total of %i tokens, where the rounds have 10', async (stated) => {
  const records = [
    { type: 'system', subtype: 'init', session_id: 's', tools: [] },
    { ...assistant('m', text('Hello.')), session_id: 's', parent_tool_use_id: null },
    { type: 'result', subtype: 'success', session_id: 's', usage: { input_tokens: 3, output_tokens: stated } },
  ];
  const { back, trajectory } = await roundTrip(scratchFile(jsonLines(records)));
  expect(back.summary.usage.outputTokens).toBe(stated);
  expect(trajectory.steps.reduce((sum, { metrics }) => sum + (metrics?.completion_tokens ?? 0), 0)).toBe(stated);
});

test('prompt tokens include the cached ones, and a failed call stays failed', async () => {
  const usage = { input_tokens: 3, output_tokens: 10, cache_read_input_tokens: 100, cache_creation_input_tokens: 20 };
  const records = [user('Go.'), assistant('m', use('a'), { usage }), result('a', {}, { is_error: true })];
  const { back, trajectory } = await roundTrip(scratchFile(log(records)));
  expect(trajectory.steps[1]?.metrics).toMatchObject({ prompt_tokens: 123, cached_tokens: 100 });
  expect(back.summary.failedCalls).toBe(1);
});

test('half a character and endless nesting still give valid JSON', async () => {
  const deep = `${'['.repeat(20_000)}${']'.repeat(20_000)}`;
  const source = log([user('Cut \ud83d'), assistant('m', use('a', 'f', { deep: 'DEEP' }))]).replace('"DEEP"', deep);
  const { text: json } = await exportPath(scratchFile(source), { form: 'atif' });
  expect(json).toContain('Cut \ufffd');
  expect(json).toContain('nested too deeply');
  expect(read(json).findings).toEqual([]);
});
