import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { TimeScale } from '../../../src/core/rendering/time-scale';
import type { Inspection } from '../../../src/core/views/inspection';
import { lanesIn, spanOf, spanPage, timelineOf } from '../../../src/core/views/timeline';
import { MAX_MARKS } from '../../../src/core/views/timeline/marks';
import type { ClockedTimeline, Lane } from '../../../src/core/views/timeline/types';
import { builtRun } from '../../support/built-run';
import { readSample } from '../../support/traces';

const MINUTE = 60_000;
const ALL = { window: null, offset: 0, limit: 200 };

function clocked(inspection: Inspection): ClockedTimeline {
  const timeline = timelineOf(inspection);
  if (timeline.mode !== 'clock') throw new Error(`The timeline's mode is ${timeline.mode}.`);
  return timeline;
}

function startsIn(inspection: Inspection, track: Lane['track']): number[][] {
  const lanes = lanesIn(inspection, { window: null, pixels: 1000 }).filter((lane) => lane.track === track);
  return lanes.map(({ marks }) => marks.map(({ fromMs }) => fromMs));
}

describe('where the time went', () => {
  test('overlapping calls count once, and each moment has one owner', () => {
    const run = builtRun((main) => {
      main.prompt(0);
      main.round(0, 1000);
      main.call(900, 600);
      main.call(1200, 800);
      main.round(2500, 500);
      main.prompt(10_000);
    });
    expect(clocked(run).breakdown).toEqual({
      totalMs: 10_000,
      modelMs: 1400,
      toolsMs: 1100,
      compactionMs: null,
      waitingMs: 7000,
      unaccountedMs: 500,
    });
  });

  test("a sub-agent's rounds are model time, and the rest of its call is tool time", () => {
    const run = builtRun((main) => {
      main.round(0, 100);
      const helper = main.subAgent(main.call(100, 900));
      helper.round(150, 500);
      helper.call(650, 200);
    });
    expect(clocked(run).breakdown).toMatchObject({ modelMs: 600, toolsMs: 400, unaccountedMs: 0 });
  });

  test('a compaction is work with a bar of its own, if its duration is known', () => {
    const run = builtRun((main) => {
      main.prompt(0);
      main.round(0, 1000);
      main.builder.clock.time(main.compaction(), { at: 1000, durationMs: 88_000, basis: 'elapsed' });
      main.prompt(90_000);
      main.compaction();
    });
    expect(clocked(run)).toMatchObject({ breakdown: { compactionMs: 88_000, waitingMs: 1000 }, axis: { gaps: [] } });
    expect(startsIn(run, 'compactions')).toEqual([[1000]]);
  });

  test('what has no durations is unknown, not zero', () => {
    const run = builtRun((main) => {
      main.round(0, null);
      main.call(4000, null);
      main.call(null, 50);
    });
    expect(clocked(run)).toMatchObject({
      breakdown: { modelMs: null, toolsMs: null, waitingMs: null, unaccountedMs: 4000 },
      unplaced: 1,
    });
  });

  test('the parts match a count of every millisecond', () => {
    const spans = fc.array(fc.tuple(fc.boolean(), fc.nat(200), fc.integer({ min: 1, max: 60 })));
    fc.assert(
      fc.property(spans, (work) => {
        const run = builtRun((main) => {
          main.round(0, 1);
          for (const [isCall, at, ms] of work) main[isCall ? 'call' : 'round'](at, ms);
        });
        const [tools, model] = [new Set<number>(), new Set([0])];
        for (const [isCall, at, ms] of work) for (let t = at; t < at + ms; t++) (isCall ? tools : model).add(t);
        const { totalMs, modelMs, toolsMs, unaccountedMs } = clocked(run).breakdown;
        expect([toolsMs, modelMs]).toEqual([tools.size, [...model].filter((t) => !tools.has(t)).length]);
        expect(unaccountedMs).toBe(totalMs - new Set([...tools, ...model]).size);
      }),
    );
  });
});

describe('the axis', () => {
  const run = builtRun((main) => {
    main.prompt(0);
    main.round(0, 10_000);
    main.round(30_000, 10_000);
    main.prompt(60 * MINUTE);
    main.call(60 * MINUTE, 5 * MINUTE);
    main.round(70 * MINUTE, 10_000);
  });
  const { axis } = clocked(run);

  test('squeezes long gaps and tells waits from silence, but leaves short pauses and long work', () => {
    expect(axis.gaps).toEqual([
      { fromMs: 40_000, toMs: 60 * MINUTE, isWait: true },
      { fromMs: 65 * MINUTE, toMs: 70 * MINUTE, isWait: false },
    ]);
    const scale = new TimeScale(axis);
    expect(scale.position(40_000)).toBe(40_000);
    expect(scale.position(60 * MINUTE)).toBe(54_000);
    expect(scale.position(axis.toMs)).toBe(350_000 + 2 * 14_000);
  });

  test('maps every moment there and back', () => {
    const scale = new TimeScale(axis);
    fc.assert(
      fc.property(fc.integer({ min: -MINUTE, max: 80 * MINUTE }), (ms) => {
        expect(scale.time(scale.position(ms))).toBeCloseTo(ms, 3);
        expect(scale.position(ms + 1)).toBeGreaterThan(scale.position(ms));
      }),
    );
  });
});

describe('lanes', () => {
  test('parallel calls get a lane each, which the next call takes over', () => {
    const run = builtRun((main) => [main.call(0, 500), main.call(100, 600), main.call(500, 500)]);
    expect(startsIn(run, 'tools')).toEqual([[0, 500], [100]]);
  });

  test('a sub-agent keeps its lane through its pauses', () => {
    const run = builtRun((main) => {
      const [first, second] = [main.subAgent(main.call(0, 1000)), main.subAgent(main.call(0, 1000))];
      first.round(0, 100);
      second.round(200, 100);
      first.call(800, 100);
    });
    expect(startsIn(run, 'agents')).toEqual([[0, 800], [200]]);
  });

  test('100,000 spans fit one message, with none lost and the one failure in sight', () => {
    let failure = -1;
    const run = builtRun((main) => {
      for (let index = 0; index < 100_000; index++) {
        const { id, status } = main.call(index * 10, 95, { status: index === 61_234 ? 'error' : 'ok' });
        if (status === 'error') failure = id;
      }
    });
    const lanes = lanesIn(run, { window: null, pixels: 3000 });
    const marks = lanes.filter(({ track }) => track === 'tools').flatMap((lane) => lane.marks);
    expect(marks.length).toBeLessThanOrEqual(MAX_MARKS);
    expect(JSON.stringify(lanes).length).toBeLessThan(100_000);
    expect(marks.reduce((sum, { count }) => sum + count, 0)).toBe(100_000);
    expect(marks.filter(({ flag }) => flag)).toMatchObject([{ id: failure, flag: 'failed' }]);

    const close = lanesIn(run, { window: { fromMs: 612_300, toMs: 612_400 }, pixels: 1000 });
    expect(close.flatMap((lane) => lane.marks)).toContainEqual(
      expect.objectContaining({ id: failure, count: 1, fromMs: 612_340, toMs: 612_435, label: 'Bash' }),
    );
  });
});

test("of a sub-agent's calls that overlap, only one that is not covered has a label", () => {
  const run = builtRun((main) => {
    const helper = main.subAgent(main.call(0, 1000));
    for (const at of [0, 10, 20]) helper.call(at, 500);
  });
  const lane = lanesIn(run, { window: null, pixels: 1000 }).find(({ track }) => track === 'agents');
  expect(lane?.marks.map(({ label }) => label)).toEqual([undefined, undefined, 'Bash']);
});

describe('rows', () => {
  test('a window lists what overlaps it', () => {
    const run = builtRun((main) => [main.round(0, 100), main.call(100, 300), main.call(500, 10), main.call(null, 5)]);
    const window = { fromMs: 200, toMs: 600 };
    expect(spanPage(run, ALL).total).toBe(4);
    expect(spanPage(run, { ...ALL, window }).rows.map(({ startMs }) => startMs)).toEqual([100, 500]);
    expect(spanOf(run, { window, id: 2 })).toEqual({ index: 1, stretch: { fromMs: 500, toMs: 510 } });
    expect(spanOf(run, { window, id: 0 }).index).toBeNull();
  });

  test('a sub-agent stands under its call, and a call under its round', () => {
    const run = builtRun((main) => {
      main.round(0, 1);
      const helper = main.subAgent(main.call(1, 9));
      helper.round(2, 1);
      helper.call(3, 1);
      main.round(10, 1);
    });
    expect(spanPage(run, ALL).rows.map(({ kind, depth }) => `${depth} ${kind}`)).toEqual([
      '0 round',
      '1 agent',
      '2 round',
      '3 call',
      '0 round',
    ]);
  });

  test('a call that joins an earlier script is found at its own row', () => {
    const run = builtRun((main) => {
      const script = main.call(0, 100);
      main.call(10, 20);
      main.builder.host = script;
      main.call(40, 5);
    });
    expect(spanOf(run, { window: null, id: 2 })).toEqual({ index: 1, stretch: { fromMs: 40, toMs: 45 } });
  });

  test('reasoning is found at its round', () => {
    const { inspection, trace } = readSample('healthy-run.json');
    const { id } = trace.events.find(({ kind }) => kind === 'reasoning')!;
    const { index } = spanOf(inspection, { window: null, id });
    expect(spanPage(inspection, ALL).rows[index!]?.label).toBe('Round 1');
  });

  test('every error finding on an event is flagged', () => {
    const { inspection, findings } = readSample('broken-run.json');
    const errors = findings.flatMap(({ severity, event }) => (severity === 'error' ? (event ?? []) : []));
    const flagged = spanPage(inspection, ALL).rows.filter(({ flag }) => flag === 'error');
    expect(errors.length).toBeGreaterThan(0);
    expect(new Set(flagged.map(({ id }) => id))).toEqual(new Set(errors));
  });
});

test('an evidence trace has an order and its measured durations, and no starts', () => {
  const { inspection, summary } = readSample('formats/evidence.json');
  expect(timelineOf(inspection)).toMatchObject({ mode: 'order', measured: 3, measuredMs: summary.toolMs });
  expect(new Set(spanPage(inspection, ALL).rows.map(({ startMs }) => startMs))).toEqual(new Set([null]));
});

test('a format with no clock has no timeline', () => {
  expect(timelineOf(readSample('formats/messages.json').inspection)).toEqual({ mode: 'none' });
});
