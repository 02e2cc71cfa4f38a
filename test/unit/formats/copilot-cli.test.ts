import { expect, test } from 'vitest';
import { jsonLines, read, type Reading, readSample } from '../../support/traces';

type Event = [type: string, data?: object, agentId?: string];

const prompt: Event = ['user.message', { content: 'Go' }];
const answer: Event = ['assistant.message', { messageId: 'm', content: 'Done', outputTokens: 2 }];
const turn: Event = ['assistant.turn_start', { turnId: '0' }];
const asks = (toolCallId: string, agentId?: string): Event => [
  'assistant.message',
  { messageId: toolCallId, toolRequests: [{ toolCallId, name: 'bash', arguments: {} }], outputTokens: 5 },
  agentId,
];
const ends = (toolCallId: string, data: object = { success: true }): Event => [
  'tool.execution_complete',
  { toolCallId, ...data },
];
const shutdown = (inputTokens: number): Event => [
  'session.shutdown',
  { modelMetrics: { m: { usage: { inputTokens, outputTokens: 999 } } } },
];

/** The events are a second apart. */
function readEvents(...events: Event[]): Reading {
  const recordOf = ([type, data = {}, agentId]: Event, index: number): object => {
    return { type, data, agentId, id: `e${index}`, timestamp: new Date(index * 1000).toISOString() };
  };
  return read(jsonLines([prompt, ...events].map(recordOf)));
}

test("the sample's wait for approval is not the call's or the agent's time", () => {
  const { summary, trace, events } = readSample('formats/copilot-cli.jsonl');
  expect(trace.calls.map(({ durationMs }) => durationMs)).toEqual([50, 1500]);
  expect(trace.rounds.map(({ durationMs }) => durationMs)).toEqual([2000, 1000]);
  expect(summary.waitingMs).toBe(10_000);
  expect(summary).toMatchObject({ status: 'completed', usage: { inputTokens: 900, outputTokens: 75 } });
  expect(events.find(({ kind }) => kind === 'user')?.text).toBe('How many trees are listed, and do the tests pass?');
});

test('a sub-agent nests under its call, with totals of its own, and its waits are passed on', () => {
  const { trace, summary, problems } = readEvents(
    asks('task'),
    ['subagent.started', { toolCallId: 'task', agentName: 'explore' }, 'agent-1'],
    asks('inner', 'agent-1'),
    ['permission.requested', { requestId: 'p', permissionRequest: { toolCallId: 'inner' } }],
    ['permission.completed', { requestId: 'p', result: { kind: 'denied-interactively-by-user' } }],
    ends('inner', { success: false, parentToolCallId: 'task' }),
    ['subagent.completed', { toolCallId: 'task' }],
    ends('task'),
  );
  const [task, inner] = trace.calls;
  expect(task?.subAgent).toMatchObject({ name: 'explore', status: 'completed', tally: { usage: { outputTokens: 5 } } });
  expect(inner?.parent).toBe(task);
  expect([inner?.status, inner?.durationMs, task?.durationMs]).toEqual(['denied', 2000, 6000]);
  expect([summary.usage.outputTokens, problems]).toEqual([10, []]);
});

test.each<[string, Event[], number, boolean]>([
  ['runs on over a resume', [answer, shutdown(100), answer, shutdown(250)], 250, false],
  ['starts again', [answer, shutdown(100), answer, shutdown(40)], 140, false],
  ['is not written again', [answer, shutdown(100), answer], 100, true],
])('an input counter that %s', (_, events, inputTokens, isLowerBound) => {
  const { summary } = readEvents(...events);
  expect([summary.usage, summary.inputIsLowerBound]).toMatchObject([{ inputTokens, outputTokens: 4 }, isLowerBound]);
});

test.each([
  ['<exited with exit code 0>', 'ok'],
  ['<exited with exit code 127>', 'error'],
])('a command that ends in %s is %s', (content, status) => {
  const { trace } = readEvents(asks('c'), ends('c', { success: true, result: { content } }));
  expect(trace.calls[0]?.status).toBe(status);
});

test.each<[string, Event[], string, string[]]>([
  ['an open call at the end', [asks('c')], 'running', []],
  ['an abort', [asks('c'), ['abort'], prompt, turn, answer, ['assistant.turn_end']], 'completed', []],
  ['a shutdown at a prompt', [asks('c'), shutdown(1)], 'interrupted', []],
  ['a resume after a crash', [asks('c'), ['session.resume'], prompt, turn, answer], 'running', []],
  ['a prompt typed while a tool runs', [asks('c'), prompt, ends('c'), turn, answer], 'running', []],
  ['an unknown event', [turn, answer, ['session.novelty']], 'running', []],
  ['a lost result', [asks('c'), turn, answer], 'running', ['unanswered-call']],
  ['a result with no call', [turn, answer, ends('c')], 'running', ['orphan-result']],
  ['a second result', [asks('c'), ends('c'), ends('c')], 'running', ['duplicate-result']],
  ['a counter below zero', [turn, answer, shutdown(-1)], 'interrupted', ['invalid-field']],
  ['an error', [turn, ['session.error', { message: 'Quota used up' }]], 'failed', ['provider-error']],
])('%s', (_, events, status, problems) => {
  expect(readEvents(...events)).toMatchObject({ summary: { status }, problems });
});

const turnEnd: Event = ['assistant.turn_end', { turnId: '0' }];
const metered = (more: object = {}): Event => [
  'session.usage_record',
  { usage: { model: 'm', inputTokens: 100, outputTokens: 2, ...more } },
];

test.each<[string, Event[], string, string[]]>([
  [
    'a crash',
    [turn, ['session.shutdown', { shutdownType: 'error', errorReason: 'No memory' }]],
    'failed',
    ['provider-error'],
  ],
  ['a completed task', [turn, asks('c'), ends('c'), ['session.task_complete'], turnEnd, shutdown(1)], 'completed', []],
  ['a task sent back', [turn, asks('c'), ends('c'), ['session.task_complete', { outcome: 'continue' }]], 'running', []],
  ['a tool that ends the turn', [turn, asks('c'), ends('c'), turnEnd, ['session.completion_receipt']], 'completed', []],
  ['a client that joins', [turn, asks('c'), ['session.resume', { sessionWasActive: true }]], 'running', []],
  ['the token limit', [turn, metered({ finishReason: 'length' }), answer, turnEnd], 'completed', ['output-truncated']],
])('the status after %s', (_, events, status, expected) => {
  const { summary, problems } = readEvents(...events);
  expect([summary.status, problems]).toEqual([status, expected]);
});

test.each<[string, Event[], number, number]>([
  ['before its response', [turn, metered(), answer, turnEnd], 100, 2],
  ['after it', [turn, answer, metered(), turnEnd], 100, 2],
  ['after its round', [turn, answer, turnEnd, metered()], 100, 2],
  ['under two types', [turn, metered(), ['assistant.usage', { inputTokens: 100 }], answer], 100, 2],
  ['beside a side request', [turn, metered({ interactionType: 'conversation-compaction' }), metered(), answer], 200, 4],
  ['and again at shutdown', [turn, metered(), answer, shutdown(100)], 100, 2],
  ['after a shutdown', [shutdown(50), turn, metered(), answer], 150, 2],
])('a usage record %s counts once', (_, events, inputTokens, outputTokens) => {
  const { summary, trace } = readEvents(...events);
  expect(summary).toMatchObject({ rounds: 1, usageIsLowerBound: false, usage: { inputTokens, outputTokens } });
  expect(trace.rounds[0]?.usage?.inputTokens).toBe(100);
});

test('counters that started again are added, also where they rose', () => {
  const counted = (inputTokens: number): Event => [
    'session.shutdown',
    { modelMetrics: { m: { usage: { inputTokens, outputTokens: 2 } } } },
  ];
  expect(readEvents(answer, counted(10), prompt, answer, counted(30)).summary.usage.inputTokens).toBe(40);
});

test.each([
  [{ success: true, shellExecution: { exitCode: 2 } }, 'error', 'exit 2'],
  [{ success: true, result: { content: '', contents: [{ type: 'shell_exit', exitCode: 3 }] } }, 'error', 'exit 3'],
  [{ success: true, shellExecution: { exitCode: 0 }, result: { content: '<x with exit code 1>' } }, 'ok', undefined],
  [{ success: false, error: { code: 'timeout', message: 'Slow' } }, 'error', 'timed out'],
])('the result %j', (data, status, badge) => {
  const [call] = readEvents(asks('c'), ends('c', data)).trace.calls;
  expect([call?.status, call?.extra?.badge]).toEqual([status, badge]);
});

test("a command that the person ran is shown, and is no call of the model's", () => {
  const { summary, events, problems } = readEvents(
    answer,
    ['tool.user_requested', { toolCallId: 'u', toolName: 'local_shell', arguments: { command: 'ls' } }],
    ends('u', { success: true, result: { content: 'a.txt' } }),
  );
  expect([summary.toolCalls, events.slice(-2).map(({ text }) => text), problems]).toEqual([0, ['ls', 'a.txt'], []]);
});

test("the wait for an answer is the person's, but not the wait for a policy", () => {
  const question: Event = [
    'assistant.message',
    { messageId: 'm', toolRequests: [{ toolCallId: 'q', name: 'ask_user' }] },
  ];
  const { summary } = readEvents(question, ends('q'));
  expect(summary).toMatchObject({ waitingMs: 1000, toolMs: 0 });
  const decided: Event = ['permission.completed', { requestId: 'p', decisionSource: 'host_policy' }];
  expect(readEvents(asks('c'), ['permission.requested', { requestId: 'p' }], decided).trace.waits).toEqual([]);
});

test("a filtered response is a refusal, a cancelled sub-agent is interrupted, and autopilot's prompts are not the person's", () => {
  const { trace, events } = readEvents(
    turn,
    metered({ finishReason: 'content_filter' }),
    asks('task'),
    ['subagent.started', { toolCallId: 'task' }],
    ['subagent.completed', { toolCallId: 'task', cancelled: true }],
    ['user.message', { content: 'Go on', isAutopilotContinuation: true }],
  );
  expect([trace.facts.saw.stops.unusual[0]?.reason, trace.main.subAgents[0]?.status]).toEqual([
    'refusal',
    'interrupted',
  ]);
  expect(events.at(-1)?.label).toBe('Injected message');
});

test('a compaction lasts from its start to its completion', () => {
  const { trace } = readEvents(['session.compaction_start'], answer, [
    'session.compaction_complete',
    { success: true },
  ]);
  expect(trace.events.find(({ extra }) => extra?.marker === 'compaction')).toMatchObject({
    at: 1000,
    durationMs: 2000,
  });
});

test("an unknown event with a call in it makes the reading partial, but a hook's doesn't", () => {
  const data = { toolName: 'bash', arguments: {} };
  const readings = ['novel.call', 'hook.start'].map((type) => readEvents([type, data], answer).summary);
  expect(readings).toMatchObject([{ reading: 'partial', usageIsLowerBound: true }, { reading: 'exact' }]);
});
