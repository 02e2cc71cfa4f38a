import { expect, test } from 'vitest';
import { jsonLines, read, type Reading, readSample } from '../../support/traces';

type Fields = Record<string, unknown>;

const timestamp = '2026-01-01T00:00:10Z';
const header = { type: 'session', version: 3, id: 's', timestamp, cwd: '/srv' };
const message = (fields: Fields, parentId?: string): Fields => ({
  type: 'message',
  message: fields,
  ...(parentId && { parentId }),
});
const ask = (content: string, parentId?: string): Fields => message({ role: 'user', content }, parentId);
const reply = (stopReason: string, more: Fields = {}): Fields =>
  message({ role: 'assistant', content: [], usage: { input: 1, output: 10 }, stopReason, ...more });
const call = (stopReason = 'toolUse'): Fields =>
  reply(stopReason, { content: [{ type: 'toolCall', id: 't1', name: 'bash', arguments: { command: 'ls' } }] });
const result = message({ role: 'toolResult', toolCallId: 't1', content: [] });

function session(entries: Fields[], head: Fields = header): Reading {
  const chain = entries.map((entry, at) => ({ id: `e${at}`, parentId: at ? `e${at - 1}` : null, timestamp, ...entry }));
  return read(jsonLines([head, ...chain]));
}

test('the sample has model times and a cost', () => {
  const { summary, trace, problems } = readSample('formats/pi.jsonl');
  expect(summary).toMatchObject({ format: 'pi', status: 'completed', toolCalls: 2, usage: { outputTokens: 147 } });
  expect(summary.usage.costUsd).toBeCloseTo(0.0046, 6);
  expect(trace.rounds[0]?.durationMs).toBe(3199);
  expect(problems).toEqual([]);
});

test('the live branch follows the last entry, also back onto a branch that was left', () => {
  const branched = [ask('root'), reply('stop'), ask('a'), reply('stop'), ask('b', 'e1'), reply('stop')];
  const left = ({ trace }: Reading): boolean[] =>
    trace.events.filter(({ kind }) => kind === 'user').map(({ abandoned }) => abandoned);
  expect(left(session(branched))).toEqual([false, true, false]);
  const returned = session([...branched, ask('c', 'e3')]);
  expect(left(returned)).toEqual([false, false, true, false]);
  expect(returned.summary.usage.outputTokens).toBe(30);
});

test('the calls of an aborted response never ran', () => {
  const { trace, summary, problems } = session([ask('go'), call('aborted'), ask('again'), reply('aborted')]);
  expect([trace.calls[0]?.status, summary.status, problems]).toEqual(['not-run', 'interrupted', []]);
});

test('version 1 names what a compaction keeps by its place', () => {
  const compacted = (firstKeptEntryIndex: number): string[] => {
    const entries = [ask('go'), call(), { type: 'compaction', summary: 'So far', firstKeptEntryIndex }, result];
    return read(jsonLines([{ ...header, version: undefined }, ...entries])).problems;
  };
  expect([compacted(2), compacted(3)]).toEqual([[], ['orphan-result']]);
});

test.each<[string, Fields[], string[]]>([
  ['an open call at the end', [ask('go'), call()], []],
  ['unknown entries and roles', [{ type: 'novel' }, message({ role: 'novel' })], []],
  ['a kept call', [ask('go'), call(), { type: 'compaction', firstKeptEntryId: 'e1' }, result], []],
  ['a lost result', [ask('go'), call(), reply('stop')], ['unanswered-call']],
  ['a failed request', [ask('go'), call('error'), ask('again')], ['provider-error']],
  ['the token limit', [ask('go'), reply('length')], ['output-truncated']],
  ['a total below its parts', [reply('stop', { usage: { input: 5, output: 5, totalTokens: 3 } })], ['usage-mismatch']],
  ['a missing parent', [ask('go'), ask('on', 'gone')], ['missing-parent']],
  ['one id twice', [ask('go'), { ...reply('stop'), id: 'e0' }], ['duplicate-event-id']],
])('findings on %s', (_, entries, rules) => {
  expect(session(entries).problems).toEqual(rules);
});

test('a bad cost is one finding, and the tokens still count', () => {
  const { problems, summary } = session([reply('stop', { usage: { output: 4, cost: { total: 'n/a' } } })]);
  expect([problems, summary.usage.outputTokens]).toEqual([['invalid-field'], 4]);
});

test('a newer version is read, and said', () => {
  const { problems, summary } = session([reply('stop')], { ...header, version: 9 });
  expect([problems, summary.rounds]).toEqual([['unknown-version'], 1]);
});

const spend = { input: 100, output: 1, cost: { total: 0.5 } };
const resultWith = (more: Fields): Fields => message({ role: 'toolResult', toolCallId: 't1', content: [], ...more });

test.each<[string, Fields]>([
  ['an entry of its own', { type: 'usage', kind: 'cache_warm', usage: spend }],
  ['a compaction', { type: 'compaction', summary: 'So far', usage: spend }],
  ['a branch summary', { type: 'branch_summary', summary: 'Tried that', usage: spend }],
  ['a result', resultWith({ usage: spend })],
])('usage on %s counts, and is no round', (_, entry) => {
  const { summary } = session([ask('go'), call(), entry]);
  expect(summary).toMatchObject({ rounds: 1, usage: { inputTokens: 101, outputTokens: 11, costUsd: 0.5 } });
});

test("a script's calls are shown under it with their outcomes, and only the script counts", () => {
  const calls = [
    { id: 'n1', name: 'bash', arguments: { command: 'false' }, status: 'error', error: 'No.', durationMs: 7 },
    { id: 'n2', name: 'read', status: 'unfinished' },
  ];
  const { events, summary } = session([ask('go'), call(), resultWith({ durationMs: 9, nestedCalls: { calls } })]);
  expect(events.filter(({ kind }) => kind === 'call')).toMatchObject([
    { depth: 0, status: 'ok', durationMs: 9 },
    { depth: 1, status: 'error', text: 'No.', durationMs: 7, input: { command: 'false' } },
    { depth: 1, status: 'unknown' },
  ]);
  expect(summary).toMatchObject({ toolCalls: 1, failedCalls: 0 });
});

test.each([
  ['boom\n\nCommand exited with code 3', 'error', 'exit 3'],
  ['Command timed out after 5 seconds', 'error', 'timed out'],
  ['Command aborted', 'error', 'aborted'],
  ['Tool execution was blocked', 'denied', undefined],
])('the failure %j', (text, status, badge) => {
  const [shell] = session([call(), resultWith({ isError: true, content: [{ type: 'text', text }] })]).trace.calls;
  expect([shell?.status, shell?.extra?.badge]).toEqual([status, badge]);
});

test('the system prompt is shown with its sections and tools', () => {
  const system = {
    role: 'system',
    content: '',
    sections: { tone: 'Be brief.', old: null },
    toolsAdded: [{ name: 'ls' }],
  };
  expect(session([message(system)]).events.at(-1)?.text).toBe('Be brief.\n\nSection removed: old\n\nTools added: ls');
});

test('a refusal is told from other errors, and a deferred response is no answer', () => {
  const { trace, problems } = session([ask('go'), reply('error', { rawStopReason: 'refusal', errorMessage: 'No.' })]);
  expect([trace.facts.saw.stops.unusual[0]?.reason, trace.events.at(-1)?.extra?.marker]).toEqual([
    'refusal',
    'refusal',
  ]);
  expect(problems).toEqual(['provider-error']);
  expect(session([ask('go'), reply('deferred')]).summary.status).toBe('running');
});

test('headless output counts each message once, and has only the durations that it measured', () => {
  const { summary, trace } = readSample('formats/pi.events.jsonl');
  expect(summary).toMatchObject({ format: 'pi', status: 'completed', rounds: 2, usage: { outputTokens: 33 } });
  expect([...trace.rounds, ...trace.calls].map(({ durationMs }) => durationMs)).toEqual([null, null, 12]);
});

test('the RPC mode has no header, and its ids name no entries', () => {
  const { summary, problems } = read(
    jsonLines([
      { type: 'agent_start' },
      { ...reply('stop', { api: 'x' }), type: 'message_end' },
      { type: 'bash_execution_update', id: 'r1', delta: 'a' },
      { type: 'bash_execution_update', id: 'r1', delta: 'b' },
      { type: 'entry_appended', entry: { type: 'usage', usage: spend } },
      { type: 'compaction_end', result: { summary: 'So far', firstKeptEntryId: 'x', usage: spend } },
      { type: 'agent_settled', aborted: true },
    ]),
  );
  expect([summary.format, summary.status, summary.usage.inputTokens, problems]).toEqual(['pi', 'interrupted', 201, []]);
});

test("an unknown entry with speech in it makes the reading partial, but an extension's state doesn't", () => {
  const data = { role: 'assistant', content: 'Hello' };
  expect(['novel', 'custom'].map((type) => session([{ type, data }]).summary.reading)).toEqual(['partial', 'exact']);
});
