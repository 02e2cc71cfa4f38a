import { expect, test } from 'vitest';
import { recordedChanges } from '../../../src/core/model/file-changes';
import { jsonLines, read, type Reading, readSample } from '../../support/traces';

const init = { type: 'system', subtype: 'init', apiKeySource: 'env' };
const stream = (...events: object[]): Reading =>
  read(jsonLines([init, ...events].map((event) => ({ ...event, session_id: 's' }))));
const ended = (tool: string, result: object, more: object = {}): object => ({
  type: 'tool_call',
  subtype: 'completed',
  call_id: 'c',
  tool_call: { [tool]: { args: {}, result } },
  ...more,
});
const says = (text: string, more: object = {}): object => ({
  type: 'assistant',
  message: { content: [{ type: 'text', text }] },
  ...more,
});

test("a transcript's prompt is shown without its tags, and its calls need no results", () => {
  const { events, summary } = readSample('formats/cursor.jsonl');
  expect(events[0]?.text).toBe('Add rye to the list of flours.');
  expect([summary.status, events.find(({ kind }) => kind === 'call')?.status]).toEqual(['completed', 'unknown']);
});

test("the stream's sample has its thinking joined, the model's own arguments and the result's totals", () => {
  const { events, summary } = readSample('formats/cursor-stream.jsonl');
  expect(summary).toMatchObject({ format: 'cursor-stream', rounds: 2, durationMs: 2600, promptTokens: 2000 });
  expect(events.find(({ kind }) => kind === 'reasoning')?.text).toBe('The log will say.');
  const call = events.find(({ kind }) => kind === 'call');
  expect([call?.input, call?.text, call?.durationMs]).toEqual([{ command: 'cat kiln.log' }, 'peak 1220 C\n', 250]);
});

test.each([
  [{ failure: { exitCode: 2, stderr: 'No' } }, 'error', 'No'],
  [{ error: { errorMessage: 'Gone' } }, 'error', 'Gone'],
  [{ rejected: { reason: 'Not now' } }, 'denied', 'Not now'],
])('the result %j', (result, status, text) => {
  expect(stream(ended('shellToolCall', result)).events.at(-1)).toMatchObject({ status, text });
});

test('an edit records the file that it left', () => {
  const success = { path: 'a', diffString: '--- /dev/null\n+++ b/a\n@@ -0,0 +1 @@\n+x', afterFullFileContent: 'x\n' };
  expect(recordedChanges(stream(ended('editToolCall', { success })).trace.calls[0]!)).toMatchObject([
    { kind: 'add', path: 'a', after: 'x\n' },
  ]);
});

test('partial output is shown once, and a request id keeps a round together', () => {
  const request = { model_call_id: 'r', timestamp_ms: 3 };
  const { events, summary } = stream(
    says('A', { timestamp_ms: 1 }),
    says('B', { timestamp_ms: 2 }),
    says('AB', request),
    ended('readToolCall', { success: {} }, request),
    ended('readToolCall', { success: {} }, { ...request, call_id: 'd' }),
  );
  expect([events.filter(({ kind }) => kind === 'text').map(({ text }) => text), summary.rounds]).toEqual([['AB'], 1]);
});

test('a run that failed says so', () => {
  expect(stream({ type: 'result', is_error: true, result: 'Quota' })).toMatchObject({
    summary: { status: 'failed' },
    problems: ['provider-error'],
  });
});
