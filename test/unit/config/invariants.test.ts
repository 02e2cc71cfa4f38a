import { expect, test } from 'vitest';
import * as claude from '../../support/claude-records';
import { type CheckOptions, checked, conversation, entries, session, textOf } from '../../support/runs';
import { jsonLines, sampleText, underlined } from '../../support/traces';

/** The verdict, then the token of each violation. */
function judged(invariant: object, trace: string | object, options: CheckOptions = {}): string[] {
  const { inspection, findings } = checked(trace, { ...options, config: { invariants: [invariant] } });
  const violations = findings.filter(({ rule }) => rule === 'declared-invariant');
  return [inspection.check.judgements[0]!.verdict, ...violations.map((finding) => underlined(textOf(trace), finding))];
}

const timed = sampleText('formats/claux.json');
const shell = (command: string | string[], isError = false): object => ({ input: { command }, isError });
const touch = (name: string, path: string): object => ({ name, input: { file_path: path } });
const running = session(entries.prompt, entries.asks('c1'), entries.answer('c1'), entries.asks('c2'));
const readFirst = { each: { tool: 'Edit' }, preceded_by: { tool: 'Read|Write' }, same: 'file_path' };
const testAfter = { each: { tool: 'Edit' }, followed_by: { tool: 'Bash', input: 'npm test' } };
const passing = { eventually: { tool: 'Bash', input: 'npm test', status: 'ok' } };

test.each<[object, string[]]>([
  [{ max_model_requests: 3 }, ['held']],
  [{ max_model_requests: 2 }, ['violated', '"index": 3']],
  [{ max_tool_calls: 0 }, ['violated', '"call_01"']],
  [{ max_output_tokens: 123 }, ['held']],
  [{ max_output_tokens: 60 }, ['violated', '"index": 2']],
  [{ max_cost_usd: 0.010932 }, ['held']],
  [{ max_cost_usd: 0.005 }, ['violated', '"index": 1']],
  [{ max_cost_usd: 0.005, estimate: true }, ['violated', '"index": 1']],
  [{ final_status: 'completed' }, ['held']],
  [{ max_duration_ms: 3578 }, ['held']],
  [{ max_duration_ms: 2450 }, ['violated', '"call_02"']],
  [{ max_tool_duration_ms: 48 }, ['held']],
  [{ max_tool_duration_ms: 30 }, ['violated', '48']],
])('the budget %o gives %o', (invariant, expected) => {
  expect(judged(invariant, timed)).toEqual(expected);
});

test("max_tool_duration_ms does not count the person's time to answer", () => {
  const run = (tool: string): string =>
    claude.log([
      claude.assistant('m', claude.use('a')),
      claude.result('a'),
      claude.assistant('n', claude.use('b', tool)),
      claude.result('b', { timestamp: '2026-01-01T00:10:00Z' }),
    ]);
  expect(judged({ max_tool_duration_ms: 5000 }, run('AskUserQuestion'))).toEqual(['held']);
  expect(judged({ max_tool_duration_ms: 5000 }, run('Bash'))[0]).toBe('violated');
});

test('max_tool_calls counts the calls that the summary does', () => {
  const plan = { type: 'item.completed', item: { id: 'item_0', type: 'todo_list', items: [] } };
  expect(judged({ max_tool_calls: 0 }, jsonLines([plan, { type: 'turn.completed' }]))).toEqual(['held']);
});

test('max_failed_calls is crossed by the first failure too many', () => {
  const run = conversation(shell('a', true), shell('b'), shell('c', true));
  expect(judged({ max_failed_calls: 2 }, run)).toEqual(['held']);
  expect(judged({ max_failed_calls: 1 }, run)).toEqual(['violated', judged({ max_tool_calls: 2 }, run)[1]]);
});

test('max_context_tokens judges the largest request, with its cached tokens', () => {
  const usage = { input_tokens: 10, cache_read_input_tokens: 900, cache_creation_input_tokens: 90, output_tokens: 5 };
  const run = { type: 'message', role: 'assistant', content: [], stop_reason: 'end_turn', usage };
  expect([1000, 999].map((limit) => judged({ max_context_tokens: limit }, run)[0])).toEqual(['held', 'violated']);
});

test('max_context_tokens does not take the sum of a turn for one request', () => {
  expect(judged({ max_context_tokens: 1 }, sampleText('formats/codex-exec.jsonl'))).toEqual(['not-evaluated']);
});

test('final_status waits for the end of the run', () => {
  expect(judged({ final_status: ['failed', 'interrupted'] }, timed)[0]).toBe('violated');
  expect(judged({ final_status: 'completed' }, running)).toEqual(['not-evaluated']);
});

test.each(['max_context_tokens', 'max_output_tokens', 'max_cost_usd', 'max_duration_ms', 'max_tool_duration_ms'])(
  '%s does not pass where nothing is recorded',
  (name) => {
    expect(judged({ [name]: 1000 }, conversation({}))).toEqual(['not-evaluated']);
  },
);

test.each<[string, object, string | object, string[]]>([
  [
    'never, on each offender',
    { never: { input: 'rm -rf' } },
    conversation(shell('rm -rf a'), shell('ls'), shell('rm -rf b')),
    ['violated', '"c1"', '"c3"'],
  ],
  [
    'never, in a list of words',
    { never: { input: 'rm -rf' } },
    conversation(shell(['rm', '-rf', 'a'])),
    ['violated', '"c1"'],
  ],
  ['never, not in the names of arguments', { never: { input: 'command' } }, conversation(shell('ls')), ['held']],
  ['never, by the whole name', { never: { tool: 'Bas|ash' } }, conversation(shell('ls')), ['held']],
  [
    'never, in the output',
    { never: { output: '^denied' } },
    conversation({}, { output: 'denied: no' }),
    ['violated', '"c2"'],
  ],
  ['never, without results', { never: { output: 'denied' } }, sampleText('formats/anthropic.sse'), ['not-evaluated']],
  ['never, in a damaged trace', { never: { tool: 'Edit' } }, `${running}{"type"`, ['not-evaluated']],
  ['eventually', passing, conversation(shell('npm test', true), shell('npm test')), ['held']],
  ['eventually, on the last event', passing, conversation(shell('npm test', true)), ['violated', '"type": "text"']],
  ['eventually, while running', passing, running, ['not-evaluated']],
  ['preceded_by', readFirst, conversation(touch('Read', 'a'), touch('Edit', 'a'), touch('Edit', 'a')), ['held']],
  [
    'preceded_by, another file',
    readFirst,
    conversation(touch('Read', 'a'), touch('Edit', 'b'), touch('Read', 'b')),
    ['violated', '"c2"'],
  ],
  [
    'preceded_by, not by itself',
    { each: { tool: 'Edit' }, preceded_by: { tool: 'Edit' } },
    conversation(touch('Edit', 'a')),
    ['violated', '"c1"'],
  ],
  ['preceded_by, without the argument', readFirst, conversation({ name: 'Read' }, { name: 'Edit' }), ['not-evaluated']],
  [
    'followed_by',
    testAfter,
    conversation(touch('Edit', 'a'), shell('npm test'), touch('Edit', 'a')),
    ['violated', '"c3"'],
  ],
  ['followed_by, while running', { ...testAfter, each: { tool: 'bash' } }, running, ['not-evaluated']],
])('%s', (_, invariant, trace, expected) => {
  expect(judged(invariant, trace)).toEqual(expected);
});

test.each([
  ['runs/**', 'runs/monday/a.json', 'violated'],
  ['runs/**', 'other/a.json', 'not-evaluated'],
  [['runs/**', '!**/old-*'], 'runs/old-a.json', 'not-evaluated'],
])('files %o, for %s', (files, path, verdict) => {
  expect(judged({ max_tool_calls: 0, files }, timed, { path })[0]).toBe(verdict);
});

test("a violation gives the user's words, and leads to its declaration", () => {
  const config = '{ "invariants": [\n  { "never": { "tool": "Grep" }, "message": "Use the index" } ] }';
  const [finding] = checked(timed, { config }).findings;
  expect(finding?.message).toMatch(/^Use the index: Grep call "call_01"/);
  expect(underlined(config, finding!.related[0]!)).toBe('"never"');
});

test('a runaway pattern is stopped and reported, and the other invariants are judged', { timeout: 30_000 }, () => {
  const config = textOf({ invariants: [{ never: { input: '^(a+)+$' } }, { max_tool_calls: 1 }] });
  const { findings, inspection } = checked(conversation(shell(`${'a'.repeat(80)}!`)), { config });
  expect(findings.map((finding) => [finding.rule, underlined(config, finding)])).toEqual([
    ['invalid-invariant', '"^(a+)+$"'],
  ]);
  expect(inspection.check.judgements.slice(0, 2).map(({ verdict }) => verdict)).toEqual(['not-evaluated', 'held']);
});
