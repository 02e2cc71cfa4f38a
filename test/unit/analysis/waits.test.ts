import { expect, test } from 'vitest';
import { slowestToolMs, waitingMsOf } from '../../../src/core/analysis/time/waits';
import { formatClockTime, formatOffset } from '../../../src/core/display/units';
import { runQuery } from '../../../src/core/views';
import { builtRun } from '../../support/built-run';
import { assistant, type Fields, log, result, text, use, user } from '../../support/claude-records';
import { read } from '../../support/traces';

const START = Date.UTC(2026, 0, 1);
const at = (seconds: number): Fields => ({ timestamp: new Date(START + seconds * 1000).toISOString() });
const REFUSED = { is_error: true, content: "The user doesn't want to proceed with this tool use." };

/** One second of the model, two of a shell, a second of the model, the call in question, and a last second. */
function runWith(tool: string, seconds: number, block: Fields = {}): ReturnType<typeof read> {
  return read(
    log([
      user('Go.', at(0)),
      assistant('m1', use('first'), {}, at(1)),
      result('first', at(3)),
      assistant('m2', use('second', tool, {}), {}, at(4)),
      result('second', at(4 + seconds), block),
      assistant('m3', text('Done.'), {}, at(5 + seconds)),
    ]),
  );
}

test.each<[string, Fields]>([
  ['Bash', REFUSED],
  ['AskUserQuestion', {}],
  ['ExitPlanMode', {}],
  ['mcp__desk__ask_user', {}],
  ['question', {}],
])('ten minutes in %s %j are a wait on every surface', async (tool, block) => {
  const { summary, inspection } = runWith(tool, 600, block);
  expect(summary).toMatchObject({ toolMs: 2000, waitingMs: 600_000 });
  expect(await runQuery(inspection, 'timeline', {})).toMatchObject({
    breakdown: { modelMs: 3000, toolsMs: 2000, waitingMs: 600_000, unaccountedMs: 0 },
    axis: { gaps: [{ fromMs: 4000, toMs: 604_000, isWait: true }] },
  });
  const { rows: tools } = await runQuery(inspection, 'toolUsage', {});
  expect(tools.flatMap(({ totalMs }) => totalMs ?? [])).toEqual([2000]);
  expect(tools.reduce((sum, { waits }) => sum + waits, 0)).toBe(1);
  const { rows } = await runQuery(inspection, 'rows', { view: { expanded: [] }, offset: 0, limit: 50 });
  expect(rows.filter((row) => row.kind === 'call')).toMatchObject([
    { weight: 1 },
    { weight: null, isWait: true, durationMs: 600_000 },
  ]);
});

test.each<[string, string, number, Fields]>([
  ['a slow command', 'Bash', 600, {}],
  ['a slow failure', 'Bash', 600, { is_error: true }],
  ['a question to a search engine', 'mcp__wiki__ask_question', 600, {}],
  ['a slow hook that denies', 'Bash', 20, { is_error: true, content: 'Hook PreToolUse:Bash denied this tool' }],
  ['a refusal too quick for a person', 'Bash', 0.05, REFUSED],
])('%s is tool time', (_, tool, seconds, block) => {
  expect(runWith(tool, seconds, block).summary).toMatchObject({ toolMs: 2000 + seconds * 1000, waitingMs: 0 });
});

test('calls that were refused together wait once', () => {
  const { summary } = read(
    log([
      user('Go.', at(0)),
      assistant('m', use('a'), {}, at(1)),
      assistant('m', use('b'), {}, at(1)),
      result('a', at(61), REFUSED),
      result('b', at(61), REFUSED),
    ]),
  );
  expect(summary).toMatchObject({ toolMs: 0, waitingMs: 60_000 });
});

test('a compaction on request is work from the moment of its command, which is logged after it', async () => {
  const { inspection } = read(
    log([
      user('Go.', at(0)),
      assistant('m', text('Done.'), {}, at(2)),
      { type: 'system', subtype: 'compact_boundary', compactMetadata: { trigger: 'manual' }, ...at(100) },
      user('So far…', { isCompactSummary: true, ...at(100) }),
      user('<command-name>/compact</command-name>', at(12)),
      user('Go on.', at(105)),
    ]),
  );
  expect(await runQuery(inspection, 'timeline', {})).toMatchObject({
    breakdown: { compactionMs: 88_000, waitingMs: 15_000, unaccountedMs: 0 },
  });
});

test("a question's line is the question", async () => {
  const questions = [{ question: 'Keep the alias?', options: [] }, { question: 'Which name?' }];
  const { inspection } = read(log([user('Go.'), assistant('m', use('a', 'AskUserQuestion', { questions }))]));
  const { subtitle } = await runQuery(inspection, 'hover', { id: inspection.trace.calls[0]?.id });
  expect(subtitle).toBe('Keep the alias? · Which name?');
});

test('a start keeps its seconds, and gives the time of day', async () => {
  expect([3_599_000, 7_200_000, 7_202_000, 7_262_400].map(formatOffset)).toEqual([
    '59 min 59 s',
    '2 h 0 min 0 s',
    '2 h 0 min 2 s',
    '2 h 1 min 2 s',
  ]);
  const { inspection } = runWith('Bash', 7200);
  const { facts } = await runQuery(inspection, 'hover', { id: inspection.trace.rounds.at(-1)?.id });
  expect(facts[0]).toEqual({
    label: 'Started',
    value: '2 h 0 min 4 s into the run',
    note: formatClockTime(START + 7_204_000),
  });
  expect(facts[0]?.note).toMatch(/^\d+ \w+ 202\d, \d\d:\d\d:04 \S+$/);
});

test('the totals follow a call that is timed again, or turns out to have been refused', () => {
  const seen: number[][] = [];
  builtRun((main) => {
    const { builder } = main;
    const look = (): number => seen.push([slowestToolMs(builder.trace), waitingMsOf(builder.trace)]);
    main.call(0, 2000);
    const second = main.call(2000, 10);
    look();
    builder.clock.time(second, { durationMs: 5000, basis: 'elapsed' });
    look();
    builder.setStatus(second, 'denied');
    look();
    main.prompt(8000);
    look();
  });
  expect(seen).toEqual([
    [2000, 0],
    [5000, 0],
    [2000, 5000],
    [2000, 6000],
  ]);
});
