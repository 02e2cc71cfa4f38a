import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { expect, onTestFinished, test } from 'vitest';
import { TABLES } from '../../../src/core/runs/tables/schema';
import { cli } from '../../support/cli';
import { folderOf, sessionOf, trialOf } from '../../support/many-runs';
import { scratchFolder } from '../../support/traces';

const KEY = `sk-ant-api03-${'aB3dE5fG7h'.repeat(9)}Xy9AA`;
const FORMULA = '=HYPERLINK("https://example.com") | <img src=x>';
const MANUAL = readFileSync(join(import.meta.dirname, '../../../docs/tables.md'), 'utf8');

/** One run for each cost. */
function trials(costs: (number | undefined)[], model = 'small', prefix = model): Record<string, object> {
  return Object.fromEntries(
    costs.map((costUsd, index) => [
      `${prefix}-${index}.json`,
      trialOf({ rounds: [100], costUsd, model, output: `${index}` }),
    ]),
  );
}

function sessions(): string {
  const first = { name: 'first', at: 0, prompt: FORMULA, error: `-1 failed with ${KEY}` };
  const second = {
    name: 'second',
    at: 100,
    tool: ['Bash', { command: `curl -H "x-api-key: ${KEY}"` }] as [string, Record<string, string>],
  };
  return folderOf({
    'a.jsonl': sessionOf(first, second),
    'a-copy.jsonl': sessionOf(first, second),
    'fork.jsonl': sessionOf(first, { name: 'third', at: 200 }),
  });
}

async function duckDb(): Promise<(sql: string) => Promise<Record<string, unknown>[]>> {
  const database = await DuckDBInstance.create(':memory:', { autoinstall_known_extensions: 'false' });
  const connection = await database.connect();
  onTestFinished(() => {
    connection.closeSync();
    database.closeSync();
  });
  return async (sql) => (await connection.runAndReadAll(sql)).getRowObjectsJson();
}

test('runs --format json has the summary of each run, the groups and the files that were skipped', () => {
  const folder = folderOf({
    ...trials([1, 3, undefined]),
    ...trials([9], 'large'),
    'empty.json': '',
    'scores.json': { 'small-0': 1, 'small-1': 0 },
  });
  const { status, stdout, stderr } = cli([
    'runs',
    folder,
    '--format',
    'json',
    '--group-by',
    'model',
    '--sort',
    'cost',
    '--scores',
    join(folder, 'scores.json'),
  ]);
  const path = join(folder, 'large-0.json');
  const summary = JSON.parse(cli(['summary', path, '--json']).stdout) as object;
  expect(JSON.parse(stdout)).toMatchObject({
    runs: [
      { ...summary, path, traceId: null, copies: [], errors: 0, warnings: 0 },
      { score: 0 },
      { score: 1 },
      { score: null },
    ],
    groups: [
      { key: 'small', runs: 3, medianCostUsd: 2, medianDurationMs: 110, toolCalls: 3, failedCalls: 0, meanScore: 0.5 },
      { key: 'large', runs: 1, meanScore: null },
    ],
    skipped: [{ path: join(folder, 'empty.json'), reason: 'This file is not an agent trace: it is empty.' }],
  });
  expect([status, stderr]).toEqual([0, expect.stringContaining('empty.json is passed over')]);
});

test.each([
  ['text', '“=HYPERLINK('],
  ['json', '"prompt": "=HYPERLINK('],
  ['csv', `,"'=HYPERLINK(`],
  ['markdown', '¦ \\<img'],
])('as %s, trace text stays text and keys are masked', (format, prompt) => {
  const { stdout } = cli(['runs', sessions(), '--format', format]);
  expect(stdout).toContain(prompt);
  expect(stdout).not.toContain(KEY.slice(15, 35));
});

test.each<[string, Record<string, object>, string[], number, RegExp]>([
  [
    'at the limit',
    trials([1, 2.5, 90]),
    ['--max-increase', 'cost=25%'],
    0,
    /\$2\.00 \(n=3\) +\$2\.50 \(n=3\) +\+25% +\+25% +ok/,
  ],
  ['past it', trials([2.6, undefined]), ['--max-increase', 'calls=0,cost=25%'], 1, /\$2\.60 \(n=1\) .* WORSE/],
  [
    'past it in one group',
    { ...trials([3]), ...trials([0, 0], 'new') },
    ['--max-increase', 'cost=25%', '--group-by', 'model'],
    1,
    /new .* not compared\nsmall .* WORSE/,
  ],
  ['a fall', trials([1]), ['--max-decrease', 'cost=0.5'], 1, /−50% +−\$0\.50 +WORSE/],
  [
    'a figure that is not recorded',
    trials([2]),
    ['--max-increase', 'cost=25%', '--max-decrease', 'score=5%'],
    2,
    /don't both record score/,
  ],
  ['no runs', {}, ['--max-increase', 'cost=25%'], 2, /Nothing to compare: there are 0 runs, and 3 in the baseline/],
  ['no figure of that name', trials([2]), ['--max-increase', 'price=25%'], 2, /The figures: cost, duration/],
])('against a baseline: %s', (_, files, flags, exit, words) => {
  const { status, stdout, stderr } = cli([
    'runs',
    folderOf(files),
    '--baseline',
    folderOf(trials([1, 2, 3])),
    ...flags,
  ]);
  expect(stdout + stderr).toMatch(words);
  expect(status).toBe(exit);
});

test('each side of a comparison can have scores of its own, under the same names', () => {
  const [now, before] = [0, 1].map((score) =>
    folderOf({ ...trials([1, 2]), 'scores.json': { 'small-0': 1, 'small-1': score } }),
  );
  const scores = ['--scores', `${now}/scores.json`, '--baseline-scores', `${before}/scores.json`];
  const { status, stdout } = cli([
    'runs',
    `${now}`,
    '--baseline',
    `${before}`,
    ...scores,
    '--max-decrease',
    'score=5%',
  ]);
  expect([status, stdout]).toEqual([1, expect.stringMatching(/mean score +1 \(n=2\) +0.5 \(n=2\) +−50%/)]);
});

test('a named file that is missing is refused, and the others are still listed', () => {
  const { status, stdout, stderr } = cli(['runs', 'missing.json', folderOf(trials([1]))]);
  expect([status, stderr]).toEqual([2, 'agent-trace: missing.json: The file does not exist.\n']);
  expect(stdout).toContain('1 run · $1.00 in all');
});

test('search takes a folder, and names the file of each match', () => {
  const folder = sessions();
  const matches = JSON.parse(cli(['search', folder, 'did third', '--json']).stdout) as unknown;
  expect(matches).toMatchObject([{ path: join(folder, 'fork.jsonl'), line: 8, excerpt: 'Did third.' }]);
});

test.each([['check'], ['runs', '--json']])('%s prints the same on three threads as on one', (...command) => {
  const [one, three] = ['1', '3'].map((jobs) => cli([...command, 'samples', '--jobs', jobs]));
  expect(one?.stdout).toContain('broken-run.json');
  expect(three).toEqual(one);
});

test.each(['parquet', 'csv'])('DuckDB reads tables as %s, with repeated work once and no key', async (form) => {
  const output = join(scratchFolder(), 'new', 'dataset');
  expect(cli(['tables', sessions(), '-o', output, '--to', form])).toMatchObject({ status: 0, stderr: '' });
  const query = await duckDb();
  const all = (table: string): Promise<Record<string, unknown>[]> =>
    query(`SELECT * FROM '${output}/${table}/*.${form}'`);
  const [runs, rounds, calls, findings] = [
    await all('runs'),
    await all('rounds'),
    await all('calls'),
    await all('findings'),
  ];
  expect(runs).toMatchObject([
    { prompt: `${form === 'csv' ? "'" : ''}${FORMULA}`, copies: '1', rounds: '4', score: null, cost_is_estimate: true },
    { rounds: '2', started_at: expect.stringMatching(/^2026-01-05 \d\d:\d\d:20\.123/) as string },
  ]);
  expect(rounds).toHaveLength(6);
  expect(calls.map(({ run_key, round, failed }) => [run_key, round, failed])).toEqual([
    [runs[0]?.run_key, '1', true],
    [runs[0]?.run_key, '3', false],
    [runs[1]?.run_key, '1', false],
  ]);
  expect(findings[0]).toMatchObject({ rule: 'secret-exposed', line: '3' });
  expect(JSON.stringify([runs, calls, findings])).not.toContain(KEY.slice(15, 35));
});

test("each call adds files of its own, and the manual's queries count a run that was written twice once", async () => {
  const [folder, output] = [sessions(), scratchFolder()];
  for (const paths of [[folder], [folder, folderOf(trials([5]))]]) cli(['tables', ...paths, '-o', output]);
  expect(readdirSync(join(output, 'calls'))).toEqual(Array(2).fill(expect.stringMatching(/^\w+-\w+\.parquet$/)));

  const query = await duckDb();
  const [views = '', ...queries] = [...MANUAL.matchAll(/```sql\n([^`]+)```/g)].map(([, sql = '']) => sql);
  await query(views.replaceAll("'dataset/", `'${output}/`));
  const answers = [];
  for (const sql of queries) answers.push(await query(sql));
  expect(answers).toMatchObject([
    [
      { model: 'small', runs: '1', median_cost: 5 },
      { model: 'claude-sonnet-4-5', runs: '2', median_cost: 0.0135 },
    ],
    [{ tool: 'Bash', failures: '1', runs: '1' }],
    [{ day: '2026-01-05', model: 'claude-sonnet-4-5', cost: 0.027 }],
  ]);
});

test('the manual names every column', () => {
  const names = Object.values(TABLES).flatMap((columns) => columns.map(([name]) => name));
  expect(names.filter((name) => !MANUAL.includes(`\`${name}\``))).toEqual([]);
});
