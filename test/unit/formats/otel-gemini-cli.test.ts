import { expect, test } from 'vitest';
import { told } from '../../support/spans';
import { read, type Reading } from '../../support/traces';

const json = JSON.stringify;
const at = (second: number): number[] => [1_790_000_000 + second, 0];
const file = (...records: object[]): Reading => read(records.map((record) => `${json(record, null, 2)}\n`).join(''));

function log(event: string, second: number, attributes: object = {}): object {
  const common = { 'session.id': 'session-1', 'event.name': `gemini_cli.${event}` };
  return { hrTime: at(second), resource: { _rawAttributes: [] }, attributes: { ...common, ...attributes } };
}

function span(operation: string, [from, to]: [number, number], attributes: object = {}): object {
  const common = { 'gen_ai.operation.name': operation, 'gen_ai.conversation.id': 'session-1' };
  const _spanContext = { traceId: `f${from}`, spanId: `a${from}` };
  return {
    _spanContext,
    name: operation,
    startTime: at(from),
    endTime: at(to),
    attributes: { ...common, ...attributes },
  };
}

const contents = [{ text: 'Hmm', thought: true }, { text: 'Two ' }, { text: 'loaves' }].map((part) => ({
  role: 'model',
  parts: [part],
}));
const logs = [
  log('config', 0),
  log('user_prompt', 1, { prompt: 'Count them' }),
  log('tool_call', 4, { function_name: 'glob', function_args: '{}', duration_ms: 2000, success: true }),
  log('api_response', 8, {
    model: 'gemini-test',
    duration_ms: 3000,
    input_token_count: 100,
    output_token_count: 10,
    thoughts_token_count: 5,
    cached_content_token_count: 60,
    response_text: json(contents.map((content) => ({ candidates: [{ content }] }))),
  }),
];
const TOTALS = {
  rounds: 1,
  toolCalls: 1,
  traces: [],
  usage: { inputTokens: 100, outputTokens: 15, cacheReadTokens: 60 },
};

test.each([
  ['alone', []],
  ['beside bare spans', [span('tool_call', [2, 4]), span('llm_call', [5, 8])]],
])('log records give the work %s', (_, spans) => {
  const reading = file(...logs, ...spans, { resource: {}, scopeMetrics: [] });
  expect(told(reading)).toEqual(['user: Count them', 'reasoning: Hmm', 'text: Two loaves']);
  expect(reading.summary).toMatchObject({ ...TOTALS, models: ['gemini-test'], modelMs: 3000, toolMs: 2000 });
  expect([reading.trace.calls[0]?.name, reading.problems]).toEqual(['glob', []]);
  expect(reading.events.map(({ label }) => label)).toEqual(expect.arrayContaining(['gemini_cli.config', 'Metrics']));
});

const finished = (status: string, response: object): object => ({
  'gen_ai.tool.name': 'glob',
  'gen_ai.tool.call_id': 'c1',
  'gen_ai.input.messages': json({ name: 'glob', args: { pattern: '*.loaf' } }),
  'gen_ai.output.messages': json({ status, response: { responseParts: [{ functionResponse: { response } }] } }),
});

test('full spans add the results, and count once', () => {
  const request = {
    'gen_ai.usage.output_tokens': 10,
    'gen_ai.system_instructions': json('Be brief'),
    'gen_ai.input.messages': json([{ role: 'user', parts: [{ text: 'Count them' }] }]),
    'gen_ai.output.messages': json([...contents, null]),
  };
  const spans = [span('tool_call', [2, 4], finished('success', { output: 'a, b' })), span('llm_call', [5, 8], request)];
  const reading = file(...logs, ...spans);
  const response = ['marker: Be brief', 'reasoning: Hmm', 'text: Two loaves'];
  expect(told(reading)).toEqual(['user: Count them', 'call: a, b', ...response]);
  expect(reading.summary).toMatchObject(TOTALS);
  expect(told(file(...spans)).slice(-2)).toEqual(response.slice(1));
});

test('a call that failed has a span whose status is OK', () => {
  const reading = file(span('tool_call', [2, 4], finished('error', { error: 'No such folder' })));
  expect(told(reading)).toEqual(['call: No such folder']);
  expect(reading.trace.calls[0]).toMatchObject({ callId: 'c1', status: 'error' });
});

test('a refused call and a failed request', () => {
  const { trace, summary, findings } = file(
    log('tool_call', 2, { function_name: 'shell', duration_ms: 0, success: false, decision: 'reject' }),
    log('api_error', 5, { model: 'gemini-test', duration_ms: 900, 'error.message': 'Quota exceeded' }),
  );
  expect([trace.calls[0]?.status, summary.status]).toEqual(['denied', 'failed']);
  expect(findings).toMatchObject([{ rule: 'provider-error', message: 'Round 1 failed: "Quota exceeded"' }]);
});
