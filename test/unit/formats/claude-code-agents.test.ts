import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { assistant, type Fields, log, result, text, use, user } from '../../support/claude-records';
import { read, type Reading, readPath, readSample, scratchFolder } from '../../support/traces';

const spawn = (id: string, prompt: string): Fields => assistant('m1', use(id, 'Agent', { prompt }));
const started = [user('go'), spawn('t1', 'look')];
const reported = (detail: Fields): Fields[] => [...started, result('t1', { toolUseResult: detail })];
const side = (record: Fields, more: Fields = {}): Fields => ({ ...record, isSidechain: true, ...more });
const work = [user('look'), assistant('c1', use('s1')), result('s1'), assistant('c2', text('found'))];
const child = log(
  work.map((record) => side(record)),
  'c',
);

function readFiles(main: Fields[], files: Record<string, string>): Reading {
  const folder = scratchFolder();
  for (const [name, content] of Object.entries({ 'main.jsonl': log(main), ...files })) {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), content);
  }
  return readPath(join(folder, 'main.jsonl'));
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
  expect(summary).toMatchObject({ toolCalls: 2, usage: { outputTokens: 30 } });
  expect(problems).toEqual([]);
});

test('an id that is a path is not followed, and the call says that the log is missing', () => {
  const { trace } = readFiles(reported({ agentId: 'x/../other/agent-a1' }), { 'other/agent-a1.jsonl': child });
  expect(trace.files).toHaveLength(1);
  expect(trace.calls[0]?.extra?.logIsMissing).toBe(true);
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

test("progress copies of an agent's messages are not counted", () => {
  const copy = { type: 'progress', parentToolUseID: 't1', data: { type: 'agent_progress', message: work[1] } };
  expect(read(log([...started, copy])).summary).toMatchObject({ toolCalls: 1, usage: { outputTokens: 10 } });
});

test('an agent in the background ends with its notification', () => {
  const end = user('<task-notification><tool-use-id>t1</tool-use-id><status>failed</status></task-notification>');
  const { calls } = read(log([...reported({ status: 'async_launched' }), assistant('m2', text('ok')), end])).trace;
  expect(calls[0]).toMatchObject({ status: 'error', durationMs: 3000, basis: 'elapsed' });
});
