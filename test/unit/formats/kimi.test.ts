import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { jsonLines, read, type Reading, readPath, readSample, scratchFolder } from '../../support/traces';

const header = { type: 'metadata', protocol_version: '1.4', created_at: 1 };
const loop = (type: string, more: object = {}): object => ({
  type: 'context.append_loop_event',
  event: { type, ...more },
  time: 1,
});
const prompt = { type: 'turn.prompt', input: [{ type: 'text', text: 'Go' }] };
const begin = loop('step.begin');
const called = (name: string, result: object): object[] => [
  begin,
  loop('tool.call', { toolCallId: 'c', name, args: {} }),
  loop('tool.result', { toolCallId: 'c', result }),
];
const wire = (...records: object[]): Reading => read(jsonLines([header, prompt, ...records]));

test('the size of the context is no spend, and thinking is reasoning', () => {
  expect(readSample('formats/kimi.jsonl').summary).toMatchObject({
    status: 'completed',
    reasoningChars: 21,
    usage: { inputTokens: null },
  });
});

test('a result that opens with an error has failed', () => {
  const { trace } = read(
    jsonLines([
      { role: 'assistant', tool_calls: [{ id: 'c', function: { name: 'Shell', arguments: '{}' } }] },
      { role: 'tool', tool_call_id: 'c', content: '<system>ERROR: Command failed with exit code: 3.</system>' },
      { role: 'meta', type: 'session.resume_hint' },
    ]),
  );
  expect(trace.calls[0]).toMatchObject({ status: 'error', extra: { badge: 'exit 3' } });
});

test("the wire sample has its prompt and each step's usage once", () => {
  const { summary, events } = readSample('formats/kimi-wire.jsonl');
  expect(summary).toMatchObject({
    status: 'completed',
    models: ['kimi-k2'],
    modelMs: 1800,
    usage: { outputTokens: 33 },
  });
  expect(events.filter(({ kind }) => kind === 'user')).toHaveLength(1);
});

test.each<[string, object[], object, string[]]>([
  ['a step that never ends', [begin, prompt, begin], { status: 'running', rounds: 2 }, []],
  [
    "a compaction's usage",
    [begin, { type: 'usage.record', usage: { output: 7 }, usageScope: 'session' }],
    { usage: { outputTokens: 7 } },
    [],
  ],
  [
    'a cancelled turn',
    [begin, loop('tool.call', { toolCallId: 'c', name: 'Bash' }), { type: 'turn.cancel' }],
    { status: 'interrupted' },
    [],
  ],
  [
    'a failed turn',
    [begin, { type: 'turn.ended', reason: 'failed', error: { message: 'Quota' } }],
    { status: 'failed' },
    ['provider-error'],
  ],
  ['the token limit', [begin, loop('step.end', { finishReason: 'max_tokens' })], { rounds: 1 }, ['output-truncated']],
  [
    'a refused call',
    called('Bash', { isError: true, output: 'Tool "Bash" was not run because the user rejected it.' }),
    { failedCalls: 1 },
    [],
  ],
])('%s', (_, records, summary, problems) => {
  expect(wire(...records)).toMatchObject({ summary, problems });
});

test.each([
  ['agent-0', 1],
  ['../agents/agent-0', 0],
])('looks for the sub-agent %s only beside the main agent', (id, subAgents) => {
  const agents = join(scratchFolder(), 'agents');
  const logs = { main: called('Agent', { output: `agent_id: ${id}\nstatus: completed` }), 'agent-0': [begin] };
  for (const [name, records] of Object.entries(logs)) {
    mkdirSync(join(agents, name), { recursive: true });
    writeFileSync(join(agents, name, 'wire.jsonl'), jsonLines([header, prompt, ...records]));
  }
  expect(readPath(join(agents, 'main/wire.jsonl')).summary.subAgents).toBe(subAgents);
});

test("the older CLI's wire log has arguments in parts, and its sub-agents inline", () => {
  const inner = (type: string, payload: object): [string, object] => [
    'SubagentEvent',
    { task_tool_call_id: 'c', event: { type, payload } },
  ];
  const events: [string, object][] = [
    ['TurnBegin', { user_input: 'Go' }],
    ['StepBegin', {}],
    ['ToolCall', { id: 'c', function: { name: 'Task', arguments: '{"prompt":' } }],
    ['ToolCallPart', { arguments_part: '"Look"}' }],
    ['StatusUpdate', { token_usage: { input_other: 10, output: 2 } }],
    inner('StepBegin', {}),
    inner('StatusUpdate', { token_usage: { output: 3 } }),
    ['ToolResult', { tool_call_id: 'c', return_value: { is_error: true, output: '', message: 'No.' } }],
    ['TurnEnd', {}],
  ];
  const reading = read(jsonLines(events.map(([type, payload]) => ({ timestamp: 1.7e9, message: { type, payload } }))));
  expect(reading.summary).toMatchObject({ status: 'completed', subAgents: 1, usage: { outputTokens: 5 } });
  expect(reading.events.find(({ kind }) => kind === 'call')).toMatchObject({
    input: { prompt: 'Look' },
    text: 'No.',
    status: 'error',
  });
});
