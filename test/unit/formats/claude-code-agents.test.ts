import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Loader, type LoadOptions } from '../../../src/core/session/loader';
import { callLine } from '../../../src/core/views/lines';
import { totalsLine } from '../../../src/core/views/words';
import { assistant, type Fields, log, result, text, use, user } from '../../support/claude-records';
import { read, type Reading, readPath, readSample, scratchFolder } from '../../support/traces';

const spawn = (id: string, prompt: string): Fields => assistant('m1', use(id, 'Agent', { prompt }));
const started = [user('go'), spawn('t1', 'look')];
const reported = (detail: Fields): Fields[] => [...started, result('t1', { toolUseResult: detail })];
const side = (record: Fields, more: Fields = {}): Fields => ({ ...record, isSidechain: true, ...more });
const work = [user('look'), assistant('c1', use('s1')), result('s1'), assistant('c2', text('found'))];
const agentLog = (records: Fields[], prefix: string, timestamp: string): string =>
  log(
    records.map((record) => side(record, { timestamp })),
    prefix,
  );
const child = agentLog(work, 'c', '2026-01-01T00:00:01.500Z');

/** The line of the first call's sub-agent. */
function agentLine({ trace }: Reading): string | undefined {
  const agent = trace.calls[0] && callLine(trace, trace.calls[0]).subAgent;
  return agent ? totalsLine(agent.rolledUp) : undefined;
}

function readFiles(main: Fields[], files: Record<string, string>, options?: LoadOptions): Reading {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries({ 'main.jsonl': log(main), ...files })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return readPath(join(folder, 'main.jsonl'), options);
}

test('the showcase has a sub-agent, a failed and a denied call, and no problem', () => {
  const { trace, summary, problems } = readSample('claude-code-session.jsonl');
  expect(trace.main.subAgents).toMatchObject([{ name: 'Explore', tally: { toolCalls: 2 } }]);
  expect(trace.calls.map(({ status }) => status).filter((status) => status !== 'ok')).toEqual(['error', 'denied']);
  expect(summary.toolCalls).toBe(readSample('claude-code-session.jsonl', { linked: false }).summary.toolCalls + 2);
  expect(problems).toEqual([]);
});

test.each<[string, Fields[], Record<string, string>]>([
  ['beside the log', reported({ agentId: 'a1' }), { 'agent-a1.jsonl': child }],
  ["in the log's folder", reported({ agentId: 'a1' }), { 'main/subagents/agent-a1.jsonl': child }],
  ["in the session's folder", reported({ agentId: 'a1' }), { 'session/subagents/agent-a1.jsonl': child }],
  ['still running, known by its prompt', started, { 'main/subagents/agent-a1.jsonl': child }],
  ['still running beside the log', started, { 'agent-a1.jsonl': child }],
  [
    'named only in its result',
    [...started, result('t1', {}, { content: 'agentId: a1 (use it to go on)' })],
    { 'agent-a1.jsonl': child },
  ],
  ['of a workflow', reported({ runId: 'wf_1' }), { 'main/subagents/workflows/wf_1/agent-a1.jsonl': child }],
  [
    'that has not reported back',
    started,
    { 'main/subagents/agent-a1.jsonl': child, 'main/subagents/agent-a1.meta.json': '{"toolUseId":"t1"}' },
  ],
])('an agent %s nests under its call and is rolled up', (name, main, files) => {
  const records = name === 'of a workflow' ? main.with(1, assistant('m1', use('t1', 'Workflow'))) : main;
  const { events, summary, problems } = readFiles(records, files);
  expect(events.at(-1)).toMatchObject({ text: 'found', depth: 1 });
  expect(summary).toMatchObject({ toolCalls: 2, usage: { outputTokens: 30 }, usageIsLowerBound: false });
  expect(problems).toEqual([]);
});

test('an id that is a path is not followed, and the call says that the log is missing', () => {
  const { trace, summary } = readFiles(reported({ agentId: 'x/../other/agent-a1' }), { 'other/agent-a1.jsonl': child });
  expect(trace.files).toHaveLength(1);
  expect(trace.calls[0]?.extra?.logIsMissing).toBe(true);
  expect(summary).toMatchObject({ countsAreLowerBound: true, usageIsLowerBound: true });
});

test('a refused call misses no log', () => {
  const refusal = result('t1', {}, { is_error: true, content: "The user doesn't want to proceed" });
  expect(readFiles([...started, refusal], {}).trace.calls[0]).toMatchObject({ status: 'denied', extra: null });
});

test('the history that a forked agent repeats counts once', () => {
  const { summary } = readFiles(reported({ agentId: 'a1' }), { 'agent-a1.jsonl': log(started) + child });
  expect(summary).toMatchObject({ toolCalls: 2, usage: { outputTokens: 30 } });
});

test('interleaved inline agents go to the calls that hold their prompts', () => {
  const { trace, problems } = read(
    log([
      ...started,
      spawn('t2', 'count'),
      side(user('count'), { parentUuid: null }),
      side(user('look'), { parentUuid: null }),
      side(assistant('c1', use('s1')), { parentUuid: 'u3' }),
      side(assistant('c2', text('seen')), { parentUuid: 'u4' }),
    ]),
  );
  expect(trace.calls.map(({ subAgent }) => subAgent?.tally.toolCalls)).toEqual([0, 1, undefined]);
  expect(problems).toEqual([]);
});

test("an agent's own log reads as a conversation of its own", () => {
  expect(read(child).trace.main).toMatchObject({ subAgents: [], status: 'completed', tally: { rounds: 2 } });
});

test('a call that failed does not take the log of a later one with the same prompt', () => {
  const again = [
    ...started,
    result('t1', {}, { is_error: true }),
    assistant('m2', use('t2', 'Agent', { prompt: 'look' })),
  ];
  const { trace } = readFiles(again, { 'main/subagents/agent-a1.jsonl': agentLog(work, 'c', '2026-01-01T00:00:04Z') });
  expect(trace.calls.slice(0, 2).map(({ subAgent }) => subAgent !== null)).toEqual([false, true]);
});

test.each<[string, Fields[], string]>([
  ['is whole', work, '2 rounds · 1 call · 20 tokens out'],
  ['lacks a final count', [assistant('c1', text('a'), { stop_reason: null })], '1 round · 0 calls · ≥ 10 tokens out'],
  ["lacks its own agent's log", [spawn('s1', 'deeper'), result('s1')], '≥ 1 round · ≥ 1 call · ≥ 10 tokens out'],
])('the line of an agent that %s', (_, records, line) => {
  const files = { 'agent-a1.jsonl': agentLog(records, 'c', '2026-01-01T00:00:02Z') };
  expect(agentLine(readFiles(reported({ agentId: 'a1' }), files))).toBe(line);
});

describe("progress copies of an agent's messages", () => {
  const copy = (message: Fields, index: number): Fields => ({
    type: 'progress',
    parentToolUseID: 't1',
    data: { type: 'agent_progress', agentId: 'a1', message: { ...message, uuid: `c${index}` } },
  });
  const copies = work.slice(0, 3).map(copy);
  const running = [...started, ...copies];

  test('stand in for its missing log, before its result arrives', () => {
    const reading = readFiles([...running, ...copies], {});
    expect(agentLine(reading)).toBe('≥ 1 round · ≥ 1 call · ≥ 10 tokens out');
    expect(reading).toMatchObject({ summary: { toolCalls: 2, countsAreLowerBound: true }, problems: [] });
  });

  test('are not counted beside its log, or without the linked logs', () => {
    expect(readFiles(running, { 'agent-a1.jsonl': child }).summary).toMatchObject({ toolCalls: 2, rounds: 3 });
    expect(readFiles(running, {}, { linked: false }).summary).toMatchObject({ toolCalls: 1, rounds: 1 });
  });

  test('may leave messages out', () => {
    const some = [assistant('c1', use('s1')), assistant('c2', use('s2')), result('s3')].map(copy);
    expect(readFiles([...started, ...some], {})).toMatchObject({ summary: { toolCalls: 3 }, problems: [] });
  });

  test('give way when its log turns up', () => {
    const folder = scratchFolder();
    writeFileSync(join(folder, 'main.jsonl'), log(running));
    const loader = new Loader({ path: join(folder, 'main.jsonl') });
    Array.from(loader.read());
    expect(loader.look()).toBe('none');
    writeFileSync(join(folder, 'agent-a1.jsonl'), child);
    expect(loader.look()).toBe('rewritten');
  });
});

describe('an agent in the background', () => {
  const launched = [...reported({ status: 'async_launched', agentId: 'a1' }), assistant('m2', text('ok'))];
  const notice = (status: string, more = '<tool-use-id>t1</tool-use-id>'): string =>
    `<task-notification>${more}<status>${status}</status></task-notification>`;
  const queued = { type: 'queue-operation', operation: 'enqueue', content: notice('killed') };
  const timed = '<task-id>a1</task-id><usage><duration_ms>2500</duration_ms></usage>';

  test.each<[string, Fields[], Fields]>([
    ['has not ended', [], { status: 'unknown', durationMs: null }],
    ['failed', [user(notice('failed'))], { status: 'error', durationMs: 3000, basis: 'elapsed' }],
    ['was killed, as only the queue tells', [queued], { status: 'error', durationMs: 3000 }],
    ['is notified twice', [queued, user(notice('killed'))], { status: 'error', durationMs: 3000 }],
    ['timed itself', [user(notice('completed', timed))], { status: 'ok', durationMs: 2500, basis: 'measured' }],
  ])('that %s', (_, records, expected) => {
    expect(read(log([...launched, ...records])).trace.calls[0]).toMatchObject(expected);
  });

  test('that was killed leaves no call pending', () => {
    const files = { 'agent-a1.jsonl': agentLog(work.slice(0, 2), 'c', '2026-01-01T00:00:02Z') };
    const { events, problems } = readFiles([...launched, queued], files);
    expect(events.filter(({ kind }) => kind === 'call').map(({ status }) => status)).toEqual(['error', 'unanswered']);
    expect(problems).toEqual([]);
  });
});

describe('a compaction agent', () => {
  const summarise = [user('sum up'), assistant('k1', text('So far'))];
  const boundary = { type: 'system', subtype: 'compact_boundary', parentUuid: null };
  const path = 'main/subagents/agent-acompact-1.jsonl';

  test('nests at its compaction, and the history that it repeats counts once', () => {
    const main = [user('go'), assistant('m1', text('a'))];
    const files = { [path]: log(main) + agentLog(summarise, 'k', '2026-01-01T00:00:01.500Z') };
    const { summary, events, problems } = readFiles([...main, boundary], files);
    expect(summary).toMatchObject({ toolCalls: 0, rounds: 2, usage: { outputTokens: 20 } });
    expect(events.at(-1)).toMatchObject({ text: 'So far', depth: 1 });
    expect(problems).toEqual([]);
    expect(readFiles([...main, boundary], files, { linked: false }).summary.rounds).toBe(1);
  });

  test("of a sub-agent counts too, without that agent's history", () => {
    const files = { 'agent-a1.jsonl': child, [path]: child + agentLog(summarise, 'k', '2026-01-01T00:00:02Z') };
    const reading = readFiles(reported({ agentId: 'a1' }), files);
    expect(reading.summary).toMatchObject({ toolCalls: 2, usage: { outputTokens: 40 } });
    expect(agentLine(reading)).toBe('2 rounds · 1 call · 20 tokens out');
  });
});
