import { expect, test } from 'vitest';
import { jsonLines, read, type Reading, readSample } from '../../support/traces';

const user = (text: string, more: object = {}): object => ({ type: 'user', message: { parts: [{ text }] }, ...more });
const answer = (more: object = {}): object => ({ type: 'assistant', message: { parts: [{ text: 'Done' }] }, ...more });
const system = (subtype: string, systemPayload: object, more: object = {}): object => ({
  type: 'system',
  subtype,
  systemPayload,
  ...more,
});
const session = (...records: object[]): Reading =>
  read(
    jsonLines(
      records.map((record, at) => ({
        uuid: `r${at}`,
        parentUuid: at ? `r${at - 1}` : null,
        sessionId: 's',
        ...record,
      })),
    ),
  );

test("the sample counts usage once, and takes a round's time from its telemetry", () => {
  const { summary, trace } = readSample('formats/qwen-code.jsonl');
  expect(summary).toMatchObject({
    status: 'completed',
    reasoningChars: 20,
    usage: { inputTokens: 1260, outputTokens: 41 },
  });
  expect(trace.rounds[0]).toMatchObject({ durationMs: 1800, basis: 'measured' });
});

test.each([
  ['qwen3', 30, 20, false],
  ['gemini-2.5-pro', 35, 25, false],
  ['qwen3', 35, 20, true],
])('the output of %s with a total of %i', (model, totalTokenCount, outputTokens, usageIsLowerBound) => {
  const usageMetadata = { promptTokenCount: 10, candidatesTokenCount: 20, thoughtsTokenCount: 5, totalTokenCount };
  expect(session(answer({ model, usageMetadata })).summary).toMatchObject({
    usageIsLowerBound,
    usage: { outputTokens },
  });
});

test('a command that exits with a code has failed', () => {
  const tool = { id: 'c', name: 'run_shell_command' };
  const response = { output: 'Output: x\nExit Code: 1\nSignal: (none)\nProcess Group PGID: 4' };
  const { summary } = session(answer({ message: { parts: [{ functionCall: tool }] } }), {
    type: 'tool_result',
    message: { parts: [{ functionResponse: { ...tool, response } }] },
    toolCallResult: { status: 'success' },
  });
  expect(summary.failedCalls).toBe(1);
});

test('a rewind abandons its turn, and a notification is no prompt', () => {
  const { trace } = session(
    user('a'),
    answer(),
    user('b'),
    answer(),
    system('rewind', {}, { parentUuid: 'r1' }),
    user('c', { provenance: 'system' }),
  );
  expect(trace.events.filter(({ kind }) => kind === 'user').map(({ abandoned }) => abandoned)).toEqual([false, true]);
});

test('an error of the API fails the run, but that of a tool does not', () => {
  const statusAfter = (uiEvent: object): string =>
    session(user('a'), system('ui_telemetry', { uiEvent })).summary.status;
  expect([statusAfter({ error_message: 'Quota' }), statusAfter({ error: 'No file' })]).toEqual(['failed', 'running']);
});

test("the totals lack a sub-agent's work, and say so", () => {
  const tool = { id: 'c', name: 'agent' };
  const { summary } = session(answer({ message: { parts: [{ functionCall: tool }] } }), {
    type: 'tool_result',
    message: { parts: [{ functionResponse: { ...tool, response: {} } }] },
    toolCallResult: { status: 'success', resultDisplay: { type: 'task_execution' } },
  });
  expect(summary.countsAreLowerBound).toBe(true);
});
