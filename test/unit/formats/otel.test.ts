import { describe, expect, test } from 'vitest';
import { sectionsOf } from '../../../src/core/analysis/sections';
import { otel } from '../../../src/core/formats/otel';
import { recognise } from '../../../src/core/session/recognise';
import { AGENT, CHAT, span, spent, START, told, tool } from '../../support/spans';
import { jsonLines, read, readSample, underlined } from '../../support/traces';

test('the sample reads as a conversation, with its history and usage once', () => {
  const reading = readSample('formats/otel.json');
  expect(told(reading)).toEqual([
    'user: Will the 17:40 ferry to Skarn sail today?',
    'reasoning: That depends on the wind and on the limit for the route.',
    'call: 14 knots',
    'call: 30 knots',
    'text: Yes. The wind is 14 knots, and the route closes at 30.',
  ]);
  expect(reading.summary).toMatchObject({ status: 'completed', durationMs: 2330, rounds: 2, toolCalls: 2 });
  expect(reading.summary.usage).toMatchObject({ inputTokens: 310, outputTokens: 60 });
  expect(reading.events).toContainEqual(expect.objectContaining({ kind: 'note', label: 'GET /wind', depth: 1 }));
});

describe('layouts', () => {
  const attributes = [{ key: 'openinference.span.kind', value: { stringValue: 'TOOL' } }];
  const otlp = { spanId: 'a1', name: 'probe', startTimeUnixNano: '1000', endTimeUnixNano: '2001000', attributes };
  const exported = { resourceSpans: [{ scopeSpans: [{ spans: [otlp] }] }] };
  const tags = [{ key: 'openinference.span.kind', type: 'string', value: 'TOOL' }];
  const flat = { name: 'probe', attributes: { 'openinference.span.kind': 'TOOL' } };
  const iso = { start_time: '2026-01-01T10:00:00.000500Z', end_time: '2026-01-01T10:00:00.002500Z' };

  test.each<[string, string | object]>([
    ['an array of exports', [exported]],
    ['an export a line', jsonLines([{ resourceMetrics: [] }, exported])],
    ['Tempo', { batches: [{ instrumentationLibrarySpans: [{ spans: [otlp] }] }] }],
    ['a wrapped export', { trace: exported }],
    ['Jaeger', { data: [{ spans: [{ spanID: 'a1', operationName: 'probe', startTime: 5, duration: 2000, tags }] }] }],
    ['one console span', { ...flat, context: { span_id: '0xA1' }, ...iso }],
    ['a page of spans', { data: [{ ...flat, context: { span_id: 'a1' }, ...iso }] }],
    ['pairs of seconds and nanoseconds', [{ ...flat, spanId: 'a1', startTime: [9, 0], endTime: [9, 2e6] }]],
  ])('%s', (_, content) => {
    const { trace, problems } = read(content);
    expect(trace.calls.map(({ name, durationMs }) => [name, durationMs])).toEqual([['probe', 2]]);
    expect(problems).toEqual([]);
  });

  test('log lines that only carry span ids are no trace', () => {
    const line = { name: 'api', span_id: 'a1', trace_id: 'f1', msg: 'served' };
    expect(() => read(jsonLines([line, line]))).toThrow(/not an agent trace/);
  });

  test.each([
    [{ 'http.method': 'GET', 'gen_ai.conversation.id': 'c' }, false],
    [CHAT, true],
  ])('with %j, opening itself is %s', (attributes, opens) => {
    const [file] = read([span('a', '', [0, 1], attributes)]).trace.files;
    expect(file && otel.opensItself?.(recognise(file, Infinity).head)).toBe(opens);
  });
});

test('bare numbers keep every digit', () => {
  const bare = (id: string, parent: string, end: string): string =>
    `{"name":"t","context":{"trace_id":1,"span_id":${id}},"parent":{"span_id":${parent}},` +
    `"start_time":1790000000000000001,"end_time":${end},"attributes":{"gen_ai.tool.name":"t"}}`;
  const outer = bare('18446744073709551001', 'null', '1790000000000000101');
  const inner = bare('18446744073709551002', '18446744073709551001', '1790000000000000008');
  const { events, problems, trace } = read(`{"spans":[${inner},${outer}]}`);
  expect(events.map(({ depth, durationMs }) => [depth, durationMs])).toEqual([
    [0, 0.0001],
    [1, 0.000007],
  ]);
  expect(problems).toEqual([]);
  expect(JSON.stringify(trace.calls.map(sectionsOf))).toContain('18446744073709551002');
});

test('layers around one request are one round', () => {
  const { summary } = read([
    span('c', 'b', [2, 8], { ...CHAT, ...spent(7) }),
    span('b', 'a', [1, 9], { ...CHAT, ...spent(7) }),
    span('a', '', [0, 10], { ...AGENT, ...spent(7) }),
  ]);
  expect(summary).toMatchObject({ rounds: 1, usage: { outputTokens: 7 } });
});

test.each([
  ['its parent', 't'],
  ['its times', 'a'],
])('a sub-agent nests under a call by %s', (_, parent) => {
  const { trace, summary } = read([
    span('a', '', [0, 20], AGENT),
    span('m', 'a', [1, 2], { ...CHAT, ...spent(3) }),
    span('t', 'a', [3, 10], tool('delegate')),
    span('s', parent, [4, 9], AGENT),
    span('n', 's', [5, 8], { ...CHAT, ...spent(4) }),
  ]);
  expect(trace.calls[0]?.subAgent?.tally.usage.outputTokens).toBe(4);
  expect(summary.usage.outputTokens).toBe(7);
});

test('spans with one call id merge, unless the id was used again for another call', () => {
  const spans = [span('a', '', [0, 5], tool('x', 'c0')), span('b', 'a', [1, 4], tool('mcp x', 'c0'))];
  const { trace, problems } = read([...spans, span('c', '', [6, 7], tool('y', 'c0'))]);
  expect(trace.calls.map(({ name }) => name)).toEqual(['x', 'y']);
  expect(problems).toEqual([]);
});

test('a requested call with no span is shown with its result, but not counted', () => {
  const request = { 'gen_ai.completion.0.tool_calls.0.id': 'c1', 'gen_ai.completion.0.tool_calls.0.name': 'look' };
  const answer = { 'gen_ai.prompt.0.tool_call_id': 'c1', 'gen_ai.prompt.0.content': 'found' };
  const reading = read([span('a', '', [0, 1], { ...CHAT, ...request }), span('b', '', [2, 3], { ...CHAT, ...answer })]);
  expect([told(reading), reading.summary.toolCalls, reading.problems]).toEqual([['call: found'], 0, []]);
});

test.each<[string, object]>([
  [
    'OpenInference, in numeric order',
    {
      attributes: {
        'openinference.span.kind': 'LLM',
        'llm.input_messages.10.message.role': 'user',
        'llm.input_messages.10.message.content': 'Hi',
        'llm.input_messages.2.message.role': 'system',
        'llm.input_messages.2.message.content': 'Be brief',
        'llm.output_messages.0.message.contents.0.message_content.text': 'Hello',
      },
    },
  ],
  [
    'span events',
    {
      events: [
        { name: 'gen_ai.system.message', attributes: { content: 'Be brief' } },
        { name: 'gen_ai.user.message', attributes: { content: '[{"text":"Hi"}]' } },
        { name: 'gen_ai.choice', attributes: { message: '{"role":"assistant","content":"Hello"}' } },
      ],
    },
  ],
])('messages in %s', (_, more) => {
  expect(told(read([{ ...span('a', '', [0, 1], CHAT), ...more }]))).toEqual([
    'marker: Be brief',
    'user: Hi',
    'text: Hello',
  ]);
});

test('several traces all count until one is chosen', () => {
  const spans = [span('a', '', [0, 1], tool('x')), { ...span('a', '', [5, 6], tool('y')), trace_id: 'F2' }];
  expect(read(spans).summary.traces.map(({ id }) => id)).toEqual(['f1', 'f2']);
  expect(read(spans).summary.toolCalls).toBe(2);
  expect(read(spans, { traceId: 'F2' }).trace.calls.map(({ name }) => name)).toEqual(['y']);
  expect(() => read(spans, { traceId: 'f3' })).toThrow(/it has f1, f2/);
});

test.each(['f1', 'f2'])('the time before a second run, in trace %s, is a wait', (id) => {
  const { trace } = read([span('a', '', [0, 10], AGENT), { ...span('b', '', [50, 60], AGENT), trace_id: id }]);
  expect(trace.waits).toEqual([{ from: 10, to: 50 }]);
});

describe('findings', () => {
  const root = span('a', '', [0, 9], AGENT);
  const failed = { status: { code: 'STATUS_CODE_ERROR' } };

  test.each<[string, unknown[], string]>([
    ['time-order', [span('b', 'a', [1, 0], CHAT)], `"${START}"`],
    ['parent-cycle', [span('b', 'c', [1, 2], CHAT), span('c', 'b', [1, 2])], '"b"'],
    ['duplicate-event-id', [span('a', '', [1, 2], CHAT)], '"a"'],
    ['provider-error', [{ ...span('b', 'a', [1, 2], CHAT), ...failed }], '"STATUS_CODE_ERROR"'],
    ['output-truncated', [span('b', 'a', [1, 2], { ...CHAT, 'llm.finish_reason': 'length' })], '"length"'],
    ['invalid-field', [{ ...span('b', 'a', [1, 2], CHAT), end_time: 'soon' }], '"soon"'],
  ])('%s', (rule, spans, token) => {
    const text = JSON.stringify([root, ...spans], null, 2);
    expect(read(text).findings.map((finding) => [finding.rule, underlined(text, finding)])).toEqual([[rule, token]]);
  });

  test.each<[string, object]>([
    ['a missing parent', span('b', 'gone', [1, 2], CHAT)],
    ['a child that outlives its parent', span('b', 'a', [1, 99], CHAT)],
    ['a span that was exported twice', root],
    ['a failed tool', { ...span('b', 'a', [1, 2], tool('x')), ...failed }],
    ['a failed HTTP request', { ...span('b', 'a', [1, 2]), ...failed }],
  ])('none for %s', (_, other) => {
    expect(read([root, other]).findings).toEqual([]);
  });
});

test('a loop deeper than the stack shows every span', () => {
  const length = 20_000;
  const spans = Array.from({ length }, (_, n) => span(`s${n}`, `s${(n + 1) % length}`, [0, 1], tool(`t${n}`)));
  const { events, problems } = read(jsonLines(spans));
  expect([events.length, events.at(-1)?.depth, problems]).toEqual([length, length - 1, ['parent-cycle']]);
}, 60_000);
