import { expect, test } from 'vitest';
import { told } from '../../support/spans';
import { jsonLines, read, type Reading } from '../../support/traces';

const meta = (version = 'ATIF-v2.0'): object => ({ type: 'meta', meta: { schema_version: version } });
const user = (text: string): object => ({ source: 'user', content: [{ text }] });
const says = (text: string, more: object = {}): object => ({ source: 'agent', content: [{ text }], ...more });
const spent = (tokens: number): object => ({ metrics: { output_tokens: tokens } });
const weigh = { action_id: 'a', name: 'weigh', arguments: {} };

function stream(...events: object[]): Reading {
  const rows = events.map((event, index) => ({
    type: 'event',
    trajectory_id: 't',
    event: { event_id: `e${index}`, ...event },
  }));
  return read(jsonLines([meta(), ...rows]));
}

function trajectory(id: string, header: object, ...steps: object[]): object[] {
  const rows = steps.map((step) => ({ type: 'step', trajectory_id: id, step }));
  return [{ type: 'trajectory', trajectory_id: id, trajectory: header }, ...rows];
}

test('slices make one response, whose last figures count', () => {
  const reading = stream(
    { step: says('Two ', spent(1)) },
    { step: says('loaves', { stop_reason: 'completed' }) },
    { step: { source: 'agent', ...spent(5) } },
    { event_id: 'e1', step: says('loaves') },
  );
  expect(told(reading)).toEqual(['text: Two loaves']);
  expect(reading.summary).toMatchObject({ rounds: 1, status: 'completed', usage: { outputTokens: 5 } });
});

test('output is appended, a failure sticks, and what follows is another response', () => {
  const reading = stream(
    { action: weigh },
    { action: { action_id: 'a', output: [{ text: 'No ' }], errored: true } },
    { action: { action_id: 'a', output: [{ text: 'scale' }] } },
    { step: says('Sorry') },
  );
  expect(told(reading)).toEqual(['call: No scale', 'text: Sorry']);
  expect(reading.summary).toMatchObject({ rounds: 2, toolCalls: 1, failedCalls: 1 });
});

test('a refused action is denied, and one that nests in another is not counted', () => {
  const actions = [
    { ...weigh, approval: { decision: 'rejected' } },
    { action_id: 'b', name: 'tare', parent_action_id: 'a' },
  ];
  const { trace, summary, problems } = stream({ step: { source: 'agent', actions } }, { step: user('Stop') });
  expect([trace.calls[0]?.status, trace.calls[1]?.parent, summary.toolCalls, problems]).toEqual([
    'denied',
    trace.calls[0],
    1,
    [],
  ]);
});

test('a branch marks what it leaves behind, whose spend still counts', () => {
  const { trace, summary } = stream(
    { step: user('Go') },
    { step: says('Wrong', { stop_reason: 'cancelled', ...spent(2) }) },
    { branch: { after_event_id: 'e0' }, step: says('Right', { stop_reason: 'completed', ...spent(3) }) },
  );
  expect(trace.rounds.map(({ abandoned }) => abandoned)).toEqual([true, false]);
  expect(summary).toMatchObject({ status: 'completed', usage: { outputTokens: 5 } });
});

test('children nest or are discarded, and a fork is a run whose copied steps do not count', () => {
  const child = (parent_reason: string, more: object = {}): object => ({
    parent_trajectory_id: 't',
    parent_reason,
    ...more,
  });
  const file = jsonLines([
    meta('ATIF-v2.1'),
    ...trajectory('t', { status: 'completed' }, { source: 'agent', actions: [weigh], ...spent(1) }),
    ...trajectory('s', child('subagent', { parent_action_id: 'a' }), says('Helped', spent(2))),
    ...trajectory('r', child('retry', { status: 'cancelled' }), says('Wrong', spent(4))),
    ...trajectory('f', child('fork'), says('Old', { original_trajectory_id: 't', ...spent(1) }), says('New', spent(8))),
  ]);
  const { trace, summary, problems } = read(file, { traceId: 't' });
  expect([trace.calls[0]?.subAgent?.tally.rounds, trace.rounds.at(-1)?.abandoned, problems]).toEqual([1, true, []]);
  expect(summary).toMatchObject({
    status: 'completed',
    traces: [{ id: 't' }, { id: 'f' }],
    usage: { outputTokens: 7 },
  });
  expect(read(file).summary.usage.outputTokens).toBe(15);
});

test.each<[string, object[]]>([
  ['output-truncated', trajectory('t', {}, says('Tw', { stop_reason: 'max_tokens' }))],
  ['provider-error', trajectory('t', {}, says('', { stop_reason: 'errored', error: 'Overloaded' }))],
  ['provider-error', trajectory('t', { status: 'failed', error: 'Out of disk' }, user('Go'))],
  [
    'sequence-order',
    trajectory('t', { first_step_id: 3 }, { ...user('Go'), step_id: 3 }, { ...user('On'), step_id: 5 }),
  ],
  ['invalid-field', trajectory('t', {}, { source: 'oracle' })],
])('%s', (rule, rows) => {
  expect(read(jsonLines([meta(), ...rows])).problems).toEqual([rule]);
});
