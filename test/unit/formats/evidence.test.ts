import { describe, expect, it } from 'vitest';
import { describeEvent } from '../../../src/core/formats/evidence/detail';
import { read, readSample, underlined } from '../../support/traces';

const wall = (change: object): object => ({
  observed: { wall_time_ms: { value: 5, unit: 'ms', state: 'observed', ...change } },
});

function event(order: number, change: object = {}): object {
  const parent = order > 1 ? `e${order - 1}` : null;
  return {
    id: `e${order}`,
    parent_id: parent,
    order,
    kind: 'tool',
    evidence_state: 'observed',
    ...wall({}),
    ...change,
  };
}

function trace(events: object[], change: object = {}): string {
  return JSON.stringify({ trace_id: 't', schema_version: '1.0.0', source_ids: ['log'], events, ...change }, null, 2);
}

const withSecond = (change: object): string => trace([event(1), event(2, change), event(3), event(4)]);

describe('an evidence trace', () => {
  it('is a flat sequence, timed by wall time alone', () => {
    const { events, summary, trace: model, findings } = readSample('formats/evidence.json');
    expect(events.map(({ kind, depth, durationMs, status }) => [kind, depth, durationMs, status])).toEqual([
      ['step', 0, null, undefined],
      ['call', 0, 842.5, 'error'],
      ['step', 0, null, undefined],
      ['call', 0, 3.4, 'ok'],
      ['call', 0, 815.25, 'ok'],
      ['step', 0, null, undefined],
    ]);
    expect(summary).toMatchObject({ format: 'evidence', status: 'completed', durationMs: null, rounds: 0, models: [] });
    expect(model.main.modelMs).toBeNull();
    expect(model.events.map(({ at }) => at)).toEqual(Array(6).fill(null));
    expect(model.events[2]?.extra?.badge).toBe('missing');
    expect(model.sections.map(({ title }) => title)).toEqual(expect.arrayContaining(['Task', 'Agent', 'Limitations']));
    expect(findings).toEqual([]);
  });

  it('tells a zero from a missing value, and gives CPU time and memory to the hover', () => {
    const observed = {
      cpu_user_ms: { value: 0, unit: 'ms', state: 'partial', method: 'Timer.', note: 'Coarse.' },
      max_rss_bytes: { value: null, unit: 'bytes', state: 'missing' },
      energy: { value: 2.5, unit: 'watt_hours', state: 'derived' },
    };
    expect(describeEvent({ observed })[0]?.facts).toEqual([
      { label: 'CPU time, user', value: '0 ms', state: 'partial', note: 'Timer. Coarse.', inHover: true },
      { label: 'Peak memory', value: null, state: 'missing', inHover: true },
      { label: 'energy', value: '2.5 watt hours', state: 'derived' },
    ]);
  });

  it.each([{ state: 'representative' }, { state: 'missing' }, { unit: 's' }])('takes no duration from %o', (change) => {
    expect(read(withSecond(wall(change))).events[1]?.durationMs).toBeNull();
  });

  it.each<[string, string]>([
    [
      'CPU time above wall time',
      withSecond({ observed: { exit_code: 2, cpu_user_ms: { value: 90, unit: 'ms', state: 'partial' } } }),
    ],
    ['new kinds and states', withSecond({ kind: 'review', evidence_state: 'guessed', ...wall({ state: 'guessed' }) })],
    ['a newer minor version', trace([event(1)], { schema_version: '1.4.0' })],
    ['an order from zero', trace([event(1, { order: 0 }), event(2, { order: 1 })])],
  ])('is quiet on %s', (_, text) => {
    expect(read(text).findings).toEqual([]);
  });

  it.each<[string, string, string, string]>([
    ['a value on a missing measurement', withSecond(wall({ state: 'missing' })), 'evidence-mismatch', '5'],
    ['no value on an observed one', withSecond(wall({ value: null })), 'evidence-mismatch', 'null'],
    ['a unit at odds with its field', withSecond(wall({ unit: 'bytes' })), 'evidence-mismatch', '"bytes"'],
    [
      'an undeclared source',
      trace([event(1, { source_ids: ['log', 'hearsay'] }), event(2, { source_ids: ['hearsay'] })]),
      'evidence-mismatch',
      '"hearsay"',
    ],
    ['a value that is no number', withSecond(wall({ value: 'five' })), 'invalid-field', '"five"'],
    ['an id that is no string', withSecond({ id: 2 }), 'invalid-field', '2'],
    ['a wrong order', withSecond({ order: 9 }), 'sequence-order', '9'],
    ['two swapped events', trace([event(1), event(3), event(2), event(4), event(5)]), 'sequence-order', '3'],
    ['a lost event', trace([event(1), event(3), event(4)]), 'missing-parent', '"e2"'],
    ['an id used twice', withSecond({ id: 'e1' }), 'duplicate-event-id', '"e1"'],
    ['a loop', trace([event(1, { parent_id: 'e2' }), event(2)]), 'parent-cycle', '"e1"'],
    ['a newer major version', trace([event(1)], { schema_version: '2.0.0' }), 'unknown-version', '"2.0.0"'],
  ])('reports %s once', (_, text, rule, token) => {
    expect(read(text).findings.map((finding) => [finding.rule, underlined(text, finding)])).toEqual([[rule, token]]);
  });
});
