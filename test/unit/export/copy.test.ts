import { expect, test } from 'vitest';
import { copyText } from '../../../src/core/export/copy';
import { copySubjects } from '../../../src/core/views/copy-subjects';
import { assistant, log, result, text, use, user } from '../../support/claude-records';
import { read, readSample } from '../../support/traces';

const { inspection, trace } = read(
  log([user('go'), assistant('m', use('a')), result('a'), assistant('n', text('end'))]),
);

test('a call is copied with its result', () => {
  const id = trace.calls[0]?.id ?? -1;
  expect(JSON.parse(copyText(inspection, { id, format: 'json', nested: false }))).toEqual({
    kind: 'call',
    id: 'a',
    name: 'Bash',
    status: 'ok',
    arguments: { command: 'echo a' },
    result: 'done',
    startMs: 1000,
    durationMs: 1000,
    basis: 'elapsed',
  });
});

test('a round is copied up to the next one', () => {
  const markdown = copyText(inspection, { id: trace.rounds[0]?.id ?? -1, format: 'markdown', nested: false });
  expect(markdown.match(/^#+ \w+/gm)).toEqual(['## Round', '### Bash']);
});

test("a sub-agent's work comes with its call only when it is asked for", () => {
  const session = readSample('claude-code-session.jsonl');
  const call = session.trace.calls.find(({ subAgent }) => subAgent);
  if (!call) throw new Error('The sample has no sub-agent.');
  const copy = (nested: boolean): unknown =>
    JSON.parse(copyText(session.inspection, { id: call.id, format: 'json', nested }));
  expect(copySubjects(call).map(({ nested }) => nested)).toEqual([false, true]);
  expect(copy(false)).toMatchObject({ id: call.callId });
  const calls = (copy(true) as { kind: string; depth: number }[]).filter(
    ({ kind, depth }) => kind === 'call' && depth === 1,
  );
  expect(calls).toHaveLength(call.subAgent?.tally.toolCalls ?? -1);
});
