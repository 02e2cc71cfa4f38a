import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { sectionsOf } from '../../../src/core/analysis/sections';
import {
  argue,
  callBlock,
  close,
  delta,
  ERROR,
  type Frame,
  open,
  openCall,
  openText,
  response,
  say,
  sse,
  start,
  STOP,
  stopReason,
  textBlock,
  thinkingBlock,
} from '../../support/anthropic-events';
import { jsonLines, read, readSample, underlined } from '../../support/traces';

const LAYOUTS = { sse, lines: jsonLines, array: (frames: Frame[]) => JSON.stringify(frames, null, 1) };
const HELLO = textBlock(0, ['Hel', 'lo']);
const SEARCH = open(0, { type: 'server_tool_use', id: 's', name: 'web_search', input: { query: 'tides' } });
const found = (index: number, content: unknown): Frame =>
  open(index, { type: 'web_search_tool_result', tool_use_id: 's', content });

describe('an Anthropic stream', () => {
  it('is merged, and has no clock and no results', () => {
    const { summary, events, problems } = readSample('formats/anthropic.sse');
    expect(summary).toMatchObject({ format: 'anthropic', status: 'completed', rounds: 2, durationMs: null });
    expect(summary.usage).toMatchObject({ inputTokens: 1067, outputTokens: 127, costUsd: null });
    expect(events.filter(({ kind }) => kind === 'call')).toMatchObject([
      { input: { harbour: 'Kelp Quay', day: 'Saturday' }, status: 'unknown', durationMs: null },
      { input: { from: 'Kelp Quay', to: 'Gull Island' } },
    ]);
    expect(problems).toEqual([]);
  });

  it('merges to the same result however it is cut, in any layout', () => {
    const text = fc.string({
      unit: fc.constantFrom('a', ' ', '"', '\\', '\n', '\u0001', 'é', '😀', '𝒳'),
      minLength: 1,
      size: 'medium',
    });
    const cut = (whole: string, points: number[]): string[] => {
      const ends = [...points.map((point) => point % (whole.length + 1)).sort((a, b) => a - b), whole.length];
      return ends.map((end, index) => whole.slice(ends[index - 1] ?? 0, end));
    };
    fc.assert(
      fc.property(
        text,
        fc.array(fc.nat(), { maxLength: 40, size: 'max' }),
        fc.constantFrom(...Object.values(LAYOUTS)),
        (whole, points, layout) => {
          const pieces = cut(whole, points);
          const argument = cut(JSON.stringify({ whole }), points);
          const blocks = [...thinkingBlock(0, pieces), ...textBlock(1, pieces), ...callBlock(2, 'a', argument)];
          const { events, summary, findings } = read(layout(response(blocks)));
          expect(events.slice(1)).toMatchObject([{ text: whole }, { text: whole }, { input: { whole } }]);
          expect(summary.reasoningChars).toBe(Array.from(whole).length);
          expect(findings).toEqual([]);
        },
      ),
      { seed: 20_260_314, numRuns: 200 },
    );
  });

  it('keeps interleaved calls apart, and the start input where no fragment follows', () => {
    const blocks = [
      openCall(0, 'a'),
      openCall(1, 'b'),
      argue(1, '{"n":'),
      argue(0, '{"n":1}'),
      argue(1, '2}'),
      close(1),
      close(0),
      openCall(2, 'c', { input: { n: 3 } }),
      argue(2, ''),
      close(2),
    ];
    const { events, problems } = read(sse(response(blocks)));
    expect(events.slice(1).map(({ input }) => input)).toEqual([{ n: 1 }, { n: 2 }, { n: 3 }]);
    expect(problems).toEqual([]);
  });

  it('lets later usage replace the earlier, field by field', () => {
    const frames = [
      start({ usage: { input_tokens: 5, output_tokens: 1, cache_read_input_tokens: 7 } }),
      stopReason(null, { output_tokens: 4 }),
      stopReason('end_turn', { input_tokens: 9, output_tokens: 6, cache_read_input_tokens: null }),
      STOP,
    ];
    expect(read(sse(frames)).summary.usage).toMatchObject({ inputTokens: 9, outputTokens: 6, cacheReadTokens: 7 });
  });

  it('joins a sentence that citations cut, and lists search hits without their encrypted bulk', () => {
    const hit = { type: 'web_search_result', title: 'Tides', url: 'https://tides.example', encrypted_content: 'QUJD' };
    const cited = [
      open(3, { type: 'text', text: '', citations: [] }),
      delta(3, { type: 'citations_delta', citation: hit }),
      say(3, 'noon'),
      close(3),
    ];
    const blocks = [
      SEARCH,
      close(0),
      found(1, [hit]),
      close(1),
      ...textBlock(2, ['It is at ']),
      ...cited,
      ...textBlock(4, ['.']),
    ];
    const { events, trace } = read(sse(response(blocks)));
    expect(events.slice(1)).toMatchObject([
      { status: 'ok', text: 'Tides\nhttps://tides.example' },
      { text: 'It is at noon.' },
    ]);
    expect(sectionsOf(trace.events.at(-1)!)).toEqual([
      { title: 'Citations', items: ['Tides · https://tides.example'] },
    ]);
  });

  it('nests the calls that hosted code makes under it', () => {
    const relayed = { type: 'tool_use', id: 'b', name: 'roll', input: {}, caller: { tool_id: 's' } };
    const frames = [...response([SEARCH, close(0)]), start({ content: [relayed], stop_reason: 'tool_use' }), STOP];
    expect(read(sse(frames)).events.map(({ kind, depth }) => `${kind} ${depth}`)).toEqual([
      'round 0',
      'call 0',
      'round 1',
      'call 1',
    ]);
  });

  it.each<[string, Frame[]]>([
    ['pings anywhere', [{ type: 'ping' }, ...response([{ type: 'ping' }, ...HELLO]), { type: 'ping' }]],
    [
      'empty and redacted thinking',
      response([...thinkingBlock(0, []), open(1, { type: 'redacted_thinking', data: 'x' }), close(1)]),
    ],
    ['a hosted call that is paused', response([SEARCH, close(0)], 'pause_turn')],
    ['the result of a hosted call from before the capture', response([found(0, []), close(0)])],
    [
      'a hosted tool that failed',
      response([SEARCH, close(0), found(1, { type: 'web_search_tool_result_error' }), close(1)]),
    ],
    ['an id used again in a later response', [...response(callBlock(0, 'a', [])), ...response(callBlock(0, 'a', []))]],
  ])('is quiet on %s', (_, frames) => {
    expect(read(sse(frames)).findings).toEqual([]);
  });

  it('reports a refusal in the middle of arguments, and not the arguments', () => {
    const frames = response([openCall(0, 'a'), argue(0, '{"x')], 'refusal');
    expect(read(sse(frames)).problems).toEqual(['response-stopped']);
  });

  it('finds no fault in unknown events, blocks and deltas, but says that it left some unread', () => {
    const frames = [
      { type: 'novel' },
      open(0, { type: 'novel' }),
      say(0, 'x'),
      delta(0, { type: 'novel_delta' }),
      close(0),
    ];
    expect(read(sse(response(frames))).findings.map(({ rule }) => rule)).toEqual(['partly-read']);
  });

  it.each<[string, Frame[], string, string]>([
    ['deltas for an unopened block', response([say(3, 'a'), say(3, 'b'), close(3)]), 'stream-order', '3'],
    ['a delta after its block stopped', response([...HELLO, say(0, '!')]), 'stream-order', '0'],
    [
      'a delta of the wrong kind',
      response([openText(0), argue(0, '{'), close(0)]),
      'stream-order',
      '"input_json_delta"',
    ],
    [
      'an argument fragment sent astray',
      response([openCall(0, 'a'), argue(0, '{'), argue(7, '}'), close(0)]),
      'stream-order',
      '7',
    ],
    [
      'a spliced retry',
      [start(), openCall(0, 'a'), argue(0, '{'), ...response(HELLO)],
      'stream-order',
      '"message_start"',
    ],
    ['a lost start', response(HELLO).slice(1), 'stream-order', '"content_block_start"'],
    [
      'a lost stop',
      [start(), ...HELLO, stopReason('end_turn'), ...response(HELLO)],
      'stream-incomplete',
      '"message_start"',
    ],
    ['an end inside arguments', [start(), openCall(0, 'a'), argue(0, '{')], 'stream-incomplete', ''],
    ['broken arguments', response(callBlock(0, 'a', ['{', '1'])), 'invalid-arguments', '"1"'],
    [
      'the token limit inside arguments',
      response([openCall(0, 'a'), argue(0, '{')], 'max_tokens'),
      'output-truncated',
      '"max_tokens"',
    ],
    [
      'an error and then a retry',
      [start(), openCall(0, 'a'), argue(0, '{'), ERROR, ...response(HELLO)],
      'provider-error',
      '"Busy"',
    ],
    [
      'an error after a hosted call',
      [start(), SEARCH, close(0), found(1, []), close(1), ERROR],
      'provider-error',
      '"Busy"',
    ],
    [
      'one id twice in a response',
      response([...callBlock(0, 'a', []), ...callBlock(1, 'a', [])]),
      'duplicate-call-id',
      '"a"',
    ],
    [
      'a fragment that is no string',
      response([openText(0), delta(0, { type: 'text_delta', text: 5 })]),
      'invalid-field',
      '5',
    ],
  ])('reports %s once', (_, frames, rule, token) => {
    const text = jsonLines(frames);
    const { findings } = read(text);
    expect(findings.map((finding) => finding.rule)).toEqual([rule]);
    expect(findings.map((finding) => underlined(text, finding)).join()).toContain(token);
  });

  it('pays one finding for any one broken frame', () => {
    const lines = response([
      ...thinkingBlock(0, ['Hm']),
      ...callBlock(1, 'a', ['{"n"', ':1}']),
      ...textBlock(2, ['Done']),
    ]).map((frame) => `data: ${JSON.stringify(frame)}\n\n`);
    for (const [index, line] of lines.entries()) {
      const text = lines.with(index, `${line.slice(0, 20)}\n\n`).join('') + sse(response(HELLO));
      const { problems, events } = read(text);
      expect(problems, line).toEqual(['invalid-json']);
      expect(events.at(-1)?.text).toBe('Hello');
    }
  });
});
