import { expect, test } from 'vitest';
import { readToolUse } from '../../../src/core/analysis/tools';
import { read, type Reading, readSample } from '../../support/traces';

const blocks = (texts: string[]): object[] => texts.map((text) => ({ type: 'text', text }));
const user = (...texts: string[]): object => ({
  role: 'user',
  content: blocks([...texts, '<environment_details>\n</environment_details>']),
});
const answer = (text: string): object => ({ role: 'assistant', content: blocks([text]) });
const task = (...messages: object[]): Reading => read([user('<task>\nGo\n</task>'), ...messages]);
const told = ({ events }: Reading, kind: string): string[] =>
  events.filter((event) => event.kind === kind).map(({ text }) => text);
const run = answer('<execute_command>\n<command>make</command>\n</execute_command>');

test('the sample has its prompt without tags, its tokens and an edit', () => {
  const reading = readSample('formats/cline.json');
  expect([told(reading, 'user'), reading.summary.usage.outputTokens]).toEqual([
    ['Make the loan period three weeks.'],
    122,
  ]);
  expect(readToolUse(reading.trace.calls[1]!).action).toMatchObject({
    edits: [{ before: 'Loans last 14 days.\n', after: 'Loans last 21 days.\n' }],
  });
});

test('an answer in XML is parted into thinking, prose and a call, whose text may hold tags', () => {
  const xml =
    '<thinking>Hm</thinking>I use <read_file> later.\n<write_to_file>\n<path>a.xml</path>\n<content>\n<content>x</content>\n</content>\n</write_to_file>';
  const reading = task(answer(xml), user("[write_to_file for 'a.xml'] Result:", 'Saved.'));
  expect([told(reading, 'reasoning'), told(reading, 'text')]).toEqual([['Hm'], ['I use <read_file> later.']]);
  expect(reading.events.filter(({ kind }) => kind === 'call')).toMatchObject([
    { input: { path: 'a.xml', content: '<content>x</content>\n' }, text: 'Saved.', status: 'ok' },
  ]);
});

test("Roo Code's nested arguments are flattened, and its diff is an edit", () => {
  const diff = '<<<<<<< SEARCH\n:start_line:3\n-------\na\n=======\nb\n>>>>>>> REPLACE';
  const { trace } = task(
    answer(
      `<read_file><args><file><path>a</path></file></args></read_file><apply_diff><path>a</path><diff>${diff}</diff></apply_diff>`,
    ),
  );
  expect(trace.calls.map((call) => readToolUse(call).action)).toEqual([
    { kind: 'read', path: 'a' },
    { kind: 'edit', path: 'a', edits: [{ before: 'a\n', after: 'b\n', all: false }] },
  ]);
});

test('results in text pair with native calls in order', () => {
  const calls = ['a', 'b'].map((id) => ({ type: 'tool_use', id, name: 'read_file', input: { path: id } }));
  const reading = task(
    { role: 'assistant', content: calls },
    user("[read_file for 'a'] Result:\nA", "[read_file for 'b'] Result:\nB"),
    answer('Done'),
  );
  expect([told(reading, 'call'), reading.problems]).toEqual([['A', 'B'], []]);
});

test.each([
  ['The tool execution failed with the following error:\n<error>No</error>', 'error'],
  ['Command failed with exit code 2.\nOutput:', 'error'],
  ["Command executed in terminal within working directory '/'. Exit code: 0\nOutput:\nExit code: 1", 'ok'],
  ['The user denied this operation.', 'denied'],
])('the result %j is %s', (text, status) => {
  expect(task(run, user("[execute_command for 'make'] Result:", text)).trace.calls[0]?.status).toBe(status);
});

test("feedback in a result is the person's, but such tags in a file are not", () => {
  const reading = task(
    run,
    user("[execute_command for 'make'] Result:\nIt printed <feedback>no</feedback>"),
    answer('<attempt_completion><result>Done</result></attempt_completion>'),
    user('[attempt_completion] Result:', 'The user has provided feedback.\n<feedback>\nMore\n</feedback>'),
  );
  expect(told(reading, 'user')).toEqual(['Go', 'More']);
});

test.each<[string, object[], object, string[]]>([
  [
    'a completion without a result',
    [answer('<attempt_completion><result>x</result></attempt_completion>')],
    { status: 'completed' },
    [],
  ],
  [
    'a call that breaks off',
    [answer('<execute_command>\n<command>ma\n[Response interrupted by user]')],
    { status: 'interrupted', toolCalls: 0 },
    [],
  ],
  ['a resumed task', [run, user('[TASK RESUMPTION] This task was interrupted.'), answer('On')], { toolCalls: 1 }, []],
  ['a lost result', [run, user(), answer('On')], { toolCalls: 1 }, ['unanswered-call']],
])('%s', (_, messages, summary, problems) => {
  expect(task(...messages)).toMatchObject({ summary, problems });
});

test('a session of the SDK has plain prompts, cache inside its input, and failures in its results', () => {
  const messages = [
    { role: 'user', content: 'Go' },
    {
      role: 'assistant',
      content: [{ type: 'tool_use', id: 'c', name: 'run_commands', input: {} }],
      metrics: { inputTokens: 9, cacheReadTokens: 4, cost: 0.5 },
    },
    {
      role: 'user',
      content: [{ type: 'tool_result', tool_use_id: 'c', content: [{ query: 'make', success: false }] }],
    },
  ];
  const reading = read({ version: 1, agent: 'lead', sessionId: 's', messages });
  expect(reading.summary).toMatchObject({ format: 'cline', failedCalls: 1, promptTokens: 9, usage: { costUsd: 0.5 } });
  expect(told(reading, 'user')).toEqual(['Go']);
});

test("the chat view's sample has a command's output joined, and its cost", () => {
  const reading = readSample('formats/cline-ui.json');
  expect(told(reading, 'call')).toEqual(['Moby-Dick\nMiddlemarch\n']);
  expect(reading.summary).toMatchObject({
    status: 'completed',
    rounds: 2,
    promptTokens: 1900,
    usage: { costUsd: 0.004 },
  });
});

test('in the chat view, a failed request is told once, and deleted requests still count', () => {
  const say = (kind: string, text: object): object => ({ ts: 1, type: 'say', say: kind, text: JSON.stringify(text) });
  const { summary, problems } = read([
    say('deleted_api_reqs', { tokensIn: 5, cacheReads: 1 }),
    say('api_req_started', { tokensIn: 2, cacheReads: 30, cancelReason: 'streaming_failed' }),
    { ts: 2, type: 'ask', ask: 'api_req_failed', text: 'Overloaded' },
  ]);
  expect([summary.status, summary.promptTokens, problems]).toEqual(['failed', 38, ['provider-error']]);
});

test('a count that is no number leaves the total a lower bound', () => {
  const counted = (prompt: unknown): object => ({ ...answer('Done'), metrics: { tokens: { prompt, completion: 1 } } });
  expect([5, 'n/a'].map((prompt) => task(counted(prompt)).summary.usageIsLowerBound)).toEqual([false, true]);
});
