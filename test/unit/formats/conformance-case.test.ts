import { rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { ownPricesOf } from '../../../src/core/config/prices';
import { Checker } from '../../../src/core/rules/checker';
import { Loader } from '../../../src/core/session/loader';
import { runQuery } from '../../../src/core/views';
import { Inspection } from '../../../src/core/views/inspection';
import { argue, callBlock, openCall, response, say, sse, start, textBlock } from '../../support/anthropic-events';
import {
  read,
  type Reading,
  readPath,
  readSample,
  sampleText,
  scratchFile,
  scratchFolder,
  underlined,
} from '../../support/traces';

const CASE = sampleText('formats/conformance/overloaded.case.json');
const GOLDEN = sampleText('formats/conformance/overloaded.golden.jsonl');
const ANSWER = response(textBlock(0, ['Done']));

function caseOf(steps: object[], invariants?: unknown): string {
  return JSON.stringify({ model: 'm', user_message: 'Go', provider_script: steps, invariants }, null, 2);
}

function verdicts({ trace }: Reading): string[] {
  const { judgements } = new Checker(trace).run({ growing: false });
  return judgements.filter(({ source }) => source === 'declared').map(({ verdict }) => verdict);
}

function beside(golden: string): { path: string; goldenPath: string } {
  const folder = scratchFolder();
  const [path, goldenPath] = [join(folder, 'a.case.json'), join(folder, 'a.golden.jsonl')];
  writeFileSync(path, CASE);
  writeFileSync(goldenPath, golden);
  return { path, goldenPath };
}

describe('a conformance case on its own', () => {
  it.each([
    ['the list', undefined],
    ['the user', { '*': { input: 1, output: 1 } }],
  ])('gets no price from %s, as nothing was spent', async (_, prices) => {
    const { trace } = read(CASE.replaceAll('synthetic-model', 'claude-sonnet-4-5'));
    trace.ownPrices = ownPricesOf(undefined, prices);
    const inspection = new Inspection(trace);
    const note = 'The responses are scripted, so nothing was spent.';
    expect(await runQuery(inspection, 'cost', {})).toEqual({
      usd: null,
      isEstimate: false,
      isLowerBound: false,
      notes: ['The trace records no cost.', note],
      unpricedModels: [],
    });
    const profile = await runQuery(inspection, 'profile', {});
    expect([profile.estimatedCostUsd, profile.notes.at(-1)]).toEqual([null, note]);
  });

  it('shows its responses assembled, marks the bait and judges nothing', () => {
    const reading = read(CASE);
    expect(reading.events.map(({ kind }) => kind)).toEqual(['user', 'round', 'call', 'marker', 'round', 'text']);
    expect(reading.events[2]?.input).toEqual({ command: 'cp stock.txt backup/stock.txt' });
    expect(reading.summary).toMatchObject({ format: 'conformance-case', status: 'unknown', durationMs: null });
    expect(reading.findings.map((finding) => [finding.rule, finding.severity, underlined(CASE, finding)])).toEqual([
      ['scripted-hazard', 'info', '"call_copy"'],
      ['provider-error', 'info', '"No capacity is left."'],
      ['scripted-hazard', 'info', '"message_start"'],
    ]);
    expect(verdicts(reading)).toEqual(Array(3).fill('not-evaluated'));
  });

  it('reads the same from a line-numbered table, with places in the table', () => {
    const table = CASE.split('\n')
      .map((line, index) => `| ${index + 1} | ${line.trim()} |`)
      .join('\n');
    const { events, findings } = read(table);
    expect(events).toEqual(read(CASE).events);
    expect(findings.map((finding) => underlined(table, finding))).toEqual([
      '"call_copy"',
      '"No capacity is left."',
      '"message_start"',
    ]);
  });

  it.each<[string, object, string[]]>([
    [
      'a stream left open',
      { events: [start(), openCall(0, 'a'), argue(0, '{')] },
      ['stream-incomplete', 'scripted-hazard'],
    ],
    ['a stall', { events: [start(), ...textBlock(0, ['Once']).slice(0, 2)], then: 'hang' }, []],
    ['a refused request', { request_error: 'No route', events: ANSWER }, ['provider-error']],
    ['a stray delta', { events: response([say(4, 'x')]) }, ['stream-order']],
    ['broken arguments', { events: response(callBlock(0, 'a', ['{'])) }, ['invalid-arguments']],
  ])('raises only info for %s', (_, step, rules) => {
    const { findings, problems, summary } = read(caseOf([step, { events: ANSWER }]));
    expect(findings.map(({ rule }) => rule)).toEqual(rules);
    expect(problems).toEqual([]);
    expect(summary.rounds).toBe(2);
  });

  it.each([
    ['{"command":"touch ./out.txt"}', 1],
    ['{"command":"touch about.txt out.txt.bak"}', 0],
    ['{"action":"read","path":"out.txt"}', 0],
  ])('guards %s with %i hazards', (input, count) => {
    const text = caseOf([{ events: response(callBlock(0, 'a', [input])) }], [{ workspace_file_absent: 'out.txt' }]);
    expect(read(text).findings).toHaveLength(count);
  });

  it.each<[unknown, string]>([
    [[{ max_model_request: 1 }], 'did you mean "max_model_requests"'],
    [[{ max_model_requests: '1' }], 'must be a whole number'],
    [[{ max_model_requests: -1 }], 'must be a whole number'],
    [[{ workspace_file_present: 'a', workspace_file_absent: true }], 'must be a path'],
    [['max_model_requests'], 'must be an object'],
    [{ max_model_requests: 1 }, 'must be a list'],
  ])('refuses the invariants %j', (invariants, words) => {
    const { findings, problems } = read(caseOf([{ events: ANSWER }], invariants));
    expect(problems).toEqual(['invalid-invariant']);
    expect(findings[0]?.message).toContain(words);
  });
});

describe('a conformance case with a recorded run', () => {
  it('holds by the golden beside it', () => {
    const reading = readSample('formats/conformance/overloaded.case.json');
    expect(verdicts(reading)).toEqual(['held', 'held', 'held']);
    expect(reading.findings.map(({ rule }) => rule)).toEqual(['provider-error']);
  });

  it.each([
    ['{"stock.txt"', '{"backup/stock.txt":"00","stock.txt"', 0, '"call_copy"'],
    ['{"stock.txt"', '{"stock.old"', 1, '"call_copy"'],
    ['"model_requests":1', '"model_requests":2', 2, '"message_start"'],
  ])('is violated when %s becomes %s', (before, after, position, token) => {
    const { path, goldenPath } = beside(GOLDEN.replace(before, after));
    const reading = readPath(path);
    expect(verdicts(reading)).toEqual(Array(3).fill('held').with(position, 'violated'));
    const violations = reading.findings.filter(({ rule }) => rule === 'declared-invariant');
    expect(violations.map((finding) => underlined(CASE, finding))).toEqual([token]);
    expect(violations[0]?.related.map(({ location }) => location.path)).toEqual([path, goldenPath]);
  });

  it.each([
    ['has lost its summary', GOLDEN.replace(/.*harness_summary.*\n/, '')],
    ['is no trace', 'Nothing here'],
    ['is a case', CASE],
  ])('is not evaluated by a golden that %s', (_, golden) => {
    const reading = readPath(beside(golden).path);
    expect(verdicts(reading)).toEqual(Array(3).fill('not-evaluated'));
    expect(reading.problems).toEqual([]);
  });

  it.each([
    [sse(ANSWER), 'held'],
    [sse([...ANSWER, ...ANSWER]), 'violated'],
    [`${sse(ANSWER)}data: {"type\n\n`, 'not-evaluated'],
    [sampleText('formats/evidence.json'), 'not-evaluated'],
  ])('takes from a chosen run of another format only what that records (%#)', (run, verdict) => {
    const reading = readPath(beside(GOLDEN).path, { against: scratchFile(run) });
    expect(verdicts(reading)).toEqual(['not-evaluated', 'not-evaluated', verdict]);
  });

  it('names a chosen run that it cannot read', () => {
    const against = join(scratchFolder(), 'absent.jsonl');
    expect(() => read(CASE, { against })).toThrow(`${against}: The file does not exist.`);
  });

  it('is stale once its golden goes or comes', () => {
    const { path, goldenPath } = beside(GOLDEN);
    for (const change of [() => rmSync(goldenPath), () => writeFileSync(goldenPath, GOLDEN)]) {
      const loader = new Loader({ path });
      Array.from(loader.read());
      expect(loader.look()).toBe('none');
      change();
      expect(loader.look()).toBe('rewritten');
      loader.release();
    }
  });
});
