import { appendFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Comparison } from '../../../src/core/compare/comparison';
import { OpenComparison } from '../../../src/core/compare/open-comparison';
import { differingTexts, pairDiff } from '../../../src/core/compare/pair-diff';
import { formatDifference, formatRelative, headlineOf, rowText, verdictOf } from '../../../src/core/compare/words';
import { runNames } from '../../../src/extension/compare/run-names';
import * as claude from '../../support/claude-records';
import { assistant, conversation, history, type Step, use } from '../../support/runs';
import { formatSamples, read, readSample, sampleText, scratchFile } from '../../support/traces';

const compare = (a: string | object, b: string | object): Comparison =>
  new Comparison({ a: read(a).inspection, b: read(b).inspection });
const compareSteps = (a: Step[], b: Step[]): Comparison => compare(conversation(...a), conversation(...b));
const shell = (command: string, more: Step = {}): Step => ({ input: { command }, ...more });
const kinds = ({ rows }: Comparison): string[] => rows.map(rowText);

test.each(formatSamples())('%s agrees with itself', (sample) => {
  const [a, b] = [readSample(sample), readSample(sample)];
  const { overview, rows } = new Comparison({ a: a.inspection, b: b.inspection });
  expect(overview.firstDivergence).toBeNull();
  expect(rows).toHaveLength(a.summary.toolCalls);
  expect(verdictOf(overview.totals)).toBeNull();
});

test('ids, clocks, key order and the format make no difference', () => {
  const output = (id: string, time: string, job: number): string =>
    `${id} started job 0000000${job}-0000-4000-8000-000000000000 at ${time}`;
  const a = claude.log([
    claude.user('Go.'),
    claude.assistant('m', claude.use('toolu_first', 'deploy', { env: 'test', options: { dry: true, retries: 2 } })),
    claude.result('toolu_first', {}, { content: output('toolu_first', '2026-01-01T10:00:00Z', 1) }),
  ]);
  const call = { name: 'deploy', arguments: '{"options": {"retries": 2, "dry": true}, "env": "test"}' };
  const b = [
    { role: 'user', content: 'Go.' },
    { role: 'assistant', content: null, tool_calls: [{ id: 'call_second', type: 'function', function: call }] },
    { role: 'tool', tool_call_id: 'call_second', content: output('call_second', '2026-02-03 11:12:13.5+01:00', 2) },
  ];
  const comparison = compare(a, b);
  expect(comparison.overview.a.format).not.toBe(comparison.overview.b.format);
  expect(kinds(comparison)).toEqual(['same']);
});

test('the headline says that the runs agree only where their calls do', () => {
  const headline = (command: string): string =>
    headlineOf(compareSteps([shell('ls'), shell('make')], [shell('ls'), shell(command)]).overview);
  expect(headline('make')).toMatch(/^The runs make the same calls, with the same results\./);
  expect(headline('make clean')).toMatch(/^The runs part at call 2: 1 of 2 calls differs\./);
  expect(headline('make clean')).not.toMatch(/agree|same/);
});

describe('rows', () => {
  const [list, build] = [shell('ls'), shell('make')];
  test.each<[string, Step[], Step[], string[], number | undefined]>([
    ['an inserted call', [list, build], [list, shell('pwd'), build], ['same', 'only in B', 'same'], 1],
    ['a run that stops early', [list, build], [list], ['same', 'only in A'], 1],
    ['a repeated call', [list, list], [list, list, list], ['same', 'same', 'only in B'], 2],
    ['other arguments', [list, build], [list, shell('make -j')], ['same', 'arguments'], 1],
    [
      'an id in the arguments',
      [shell('rm 2026-01-01T10:00:00Z')],
      [shell('rm 2026-01-02T10:00:00Z')],
      ['arguments'],
      0,
    ],
    [
      'a reworded description',
      [{ input: { command: 'ls', description: 'List' } }],
      [{ input: { command: 'ls', description: 'List the files' } }],
      ['same'],
      undefined,
    ],
    [
      'a description that is the content',
      [{ name: 'file_ticket', input: { description: 'Slow' } }],
      [{ name: 'file_ticket', input: { description: 'Down' } }],
      ['arguments'],
      0,
    ],
    ['another result', [list], [shell('ls', { output: 'empty' })], ['result'], 0],
    ['a failure', [build], [shell('make', { isError: true })], ['outcome'], 0],
    [
      'JSON results in another order',
      [shell('q', { output: '{"a":1,"b":2}' })],
      [shell('q', { output: '{"b":2, "a":1}' })],
      ['same'],
      undefined,
    ],
    ["another agent's shell", [list], [{ name: 'exec_command', input: { cmd: 'ls' } }], ['tool'], 0],
    ['unrelated tools', [list], [{ name: 'Read', input: { path: 'a' } }], ['only in A', 'only in B'], 0],
    [
      'the more alike partner',
      [shell('npm test unit')],
      [shell('git status'), shell('npm test all')],
      ['only in B', 'arguments'],
      0,
    ],
    ['no calls', [], [], [], undefined],
  ])('%s', (_, a, b, expected, divergence) => {
    const comparison = compareSteps(a, b);
    expect(kinds(comparison)).toEqual(expected);
    expect(comparison.overview.firstDivergence?.row).toBe(divergence);
  });

  test('a result that one file does not record is no difference', () => {
    const response = { type: 'message', role: 'assistant', model: 'm', content: [use('c1')], stop_reason: 'tool_use' };
    expect(compare(response, conversation({})).rows[0]?.changes).not.toContain('result');
    expect(compare(history(assistant(use('c1'))), conversation({})).rows[0]?.changes).not.toContain('arguments');
  });

  test('a page of differences keeps the numbers of its rows', () => {
    const comparison = compareSteps([list, build, list, build], [list, shell('make a'), list, shell('make b')]);
    expect(comparison.page({ offset: 1, limit: 5, differencesOnly: true })).toMatchObject({
      total: 2,
      rows: [{ row: 3 }],
    });
  });
});

test('a changed pair lists only what differs', () => {
  const comparison = compareSteps(
    [{ input: { command: 'ls', timeout: 1, quiet: true }, output: 'a' }],
    [{ input: { command: 'ls', timeout: '1' }, output: 'b' }],
  );
  expect(differingTexts(comparison.callsAt(0))).toEqual([
    { part: 'arguments', label: 'timeout', a: '1', b: '"1"' },
    { part: 'arguments', label: 'quiet', a: 'true', b: null },
    { part: 'result', label: 'Result', a: 'a', b: 'b' },
  ]);
});

test('totals differ by B minus A, and an unknown one has no difference', () => {
  const totalsOf = (a: string, b: string): Record<string, string[]> => {
    const { totals } = compare(sampleText(a), sampleText(b)).overview;
    return Object.fromEntries(totals.map((total) => [total.id, [formatDifference(total), formatRelative(total)]]));
  };
  expect(totalsOf('healthy-run.json', 'broken-run.json')).toMatchObject({
    durationMs: ['−2.67 s', '−9.3%'],
    toolCalls: ['same', ''],
    findings: ['+3', ''],
    cost: ['−$0.0044', '−16%'],
  });
  expect(totalsOf('healthy-run.json', 'formats/messages.json')).toMatchObject({
    durationMs: ['', ''],
    cost: ['', ''],
  });
});

test('input tokens that two formats count differently carry a note', () => {
  const { totals } = compare(sampleText('claude-code-session.jsonl'), sampleText('formats/codex.jsonl')).overview;
  expect(totals.find(({ id }) => id === 'inputTokens')?.note).toContain('cached tokens');
});

describe('two files', () => {
  const open = (a: string, b: string): OpenComparison =>
    new OpenComparison({ a: { input: { path: a }, options: {} }, b: { input: { path: b }, options: {} } });
  const log = (command: string): string =>
    claude.log([claude.user('Go.'), claude.assistant('m', claude.use('c1', 'Bash', { command })), claude.result('c1')]);

  test('the side that is no trace is named', async () => {
    const [trace, other] = [scratchFile(log('ls'), 'run.jsonl'), scratchFile('{"name": "x"}', 'package.json')];
    await expect(open(trace, other).load()).rejects.toThrow(/^Run B \(package.json\): This file is not an agent trace/);
    await expect(open(other, `${trace}.gone`).load()).rejects.toThrow(
      /^Run A .* Run B \(run.jsonl.gone\): The file does not/,
    );
  });

  test('a diff is still read after an append, and refused after a rewrite', async () => {
    const b = scratchFile(log('pwd'), 'b.jsonl');
    const runs = open(scratchFile(log('ls')), b);
    await runs.load();
    const firstLabel = (): Promise<unknown> => runs.read((made) => pairDiff(made.callsAt(0)).fields[0]?.label);
    appendFileSync(b, claude.log([claude.user('More.')], 'v'));
    expect(await firstLabel()).toBe('command');
    writeFileSync(b, log('w'));
    await expect(firstLabel()).rejects.toThrow('Run B (b.jsonl) has changed since it was compared');
  });

  test('files of one name are told apart by their folders', () => {
    expect(runNames({ a: '/x/a.json', b: '/y/b.json' })).toEqual({ a: 'a.json', b: 'b.json' });
    expect(runNames({ a: '/r/1/run.json', b: '/r/2/run.json' })).toEqual({ a: '1/run.json', b: '2/run.json' });
    expect(runNames({ a: '/1/out/run.json', b: '/2/out/run.json' }).b).toBe('2/…/run.json');
  });
});
