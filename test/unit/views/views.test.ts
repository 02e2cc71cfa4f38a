import { describe, expect, test } from 'vitest';
import { Builder } from '../../../src/core/model/builder';
import { Trace } from '../../../src/core/model/trace';
import { runQuery } from '../../../src/core/views';
import { Inspection } from '../../../src/core/views/inspection';
import type { TreeOptions } from '../../../src/core/views/params';
import { MemoryBytes } from '../../../src/core/source/bytes';
import { SourceFile } from '../../../src/core/source/file';
import { read, readSample, sampleText } from '../../support/traces';

const text = sampleText('healthy-run.json');
const { inspection, trace } = readSample('healthy-run.json');
const byRound: TreeOptions = { groupBy: 'round', sortBy: 'order', failuresOnly: false };

function callId(name: string): number {
  return trace.calls.find((call) => call.name === name)?.id ?? -1;
}

function lineOf(needle: string, from = 0): number {
  return text.slice(0, text.indexOf(needle, from)).split('\n').length;
}

function built(fill: (builder: Builder, ref: ReturnType<SourceFile['refTo']>) => void): Inspection {
  const builder = new Builder(new Trace('test', 'test', { cacheAccounting: 'unknown' }));
  fill(builder, new SourceFile('test', new MemoryBytes(Buffer.from('{}'))).refTo(0, 2));
  return new Inspection(builder.trace, { findings: [], judgements: [] });
}

test('a hover gives the start, duration, share, round and neighbours of a call', async () => {
  const { facts } = await runQuery(inspection, 'hover', { id: callId('Grep') });
  expect(facts).toMatchObject([
    { label: 'Outcome', value: 'succeeded' },
    { label: 'Started', value: '4.82 s into the run' },
    { label: 'Duration', value: '38 ms', note: 'measured' },
    { label: 'Share of run', value: '0.1% of 28.8 s' },
    { label: 'Asked for by', value: 'Round 1 · 4.82 s · 212 tokens out · $0.0087' },
    { label: 'Alongside', value: 'Read (12 ms)' },
    { label: 'Context', value: 'added ≈104 tokens, carried for 4 rounds' },
  ]);
});

test('a fragment in the source leads to its merged text, and runs of them fold', async () => {
  const line = lineOf('" rounding:"');
  const found = await runQuery(inspection, 'eventAt', { line, column: 26 });
  const hover = await runQuery(inspection, 'hover', { id: found?.id });
  expect(hover).toMatchObject({
    subtitle: '34 fragments merged',
    text: expect.stringMatching(/^A lost cent.*function\.$/) as string,
  });
  const folds = await runQuery(inspection, 'folds', {});
  expect(folds).toHaveLength(2);
  expect(folds[0]?.startLine).toBe(lineOf('"details"'));
});

test('a call is found from its request, its result and its timing entry', async () => {
  const lines = [
    lineOf('"id": "call_05"'),
    lineOf('"tool_use_id": "call_05"'),
    lineOf('"id": "call_05"', text.indexOf('"tool_trace"')),
  ];
  for (const line of lines)
    expect((await runQuery(inspection, 'eventAt', { line, column: 14 }))?.id).toBe(callId('Edit'));
});

test('each finding of the broken sample leads to its event', async () => {
  const broken = readSample('broken-run.json');
  const titles = broken.findings.map(async ({ rule, event }) => [
    rule,
    (await runQuery(broken.inspection, 'hover', { id: event })).title,
  ]);
  expect(await Promise.all(titles)).toEqual([
    ['unanswered-call', 'Grep'],
    ['fragments-mismatch', 'Reasoning'],
    ['record-mismatch', 'Write'],
  ]);
});

test('a long text comes in pages that join up, with no emoji cut in two', async () => {
  const prompt = `x${'😀'.repeat(120_000)}`;
  const long = read(text.replace(/"Splitting a[^"]*"/, JSON.stringify(prompt))).inspection;
  const pages: string[] = [];
  for (let offset: number | null = 0; offset !== null;) {
    const page: { text: string; next: number | null } = await runQuery(long, 'text', { id: 0, part: 'body', offset });
    pages.push(page.text);
    offset = page.next;
  }
  expect(pages.map((page) => page.isWellFormed())).toEqual([true, true, true]);
  expect(pages.join('')).toBe(prompt);
});

test('wrong parameters are refused', async () => {
  await expect(runQuery(inspection, 'rows', { offset: -1 })).rejects.toThrow('wrong parameters');
});

test('a page of long texts ends once it has filled a message', async () => {
  const long = read({ messages: Array.from({ length: 50 }, () => ({ role: 'user', content: 'word '.repeat(2000) })) });
  const page = await runQuery(long.inspection, 'rows', { view: { expanded: [] }, offset: 0, limit: 50 });
  expect([page.total, page.rows.length]).toEqual([50, 10]);
  expect(JSON.stringify(page).length).toBeLessThan(110_000);
});

test('rows splice in what is expanded, and `rowOf` expands what it needs', async () => {
  const nested = built((builder, ref) => {
    const child = builder.subAgent(builder.call(ref, { id: 'a', name: 'Agent' }), 'helper');
    child.note(ref, 'one');
    child.note(ref, 'two');
    builder.text(ref, null);
  });
  const id = nested.trace.events.findIndex((event) => event.kind === 'note' && event.label === 'two');
  const { index, expanded } = await runQuery(nested, 'rowOf', { view: { expanded: [] }, id });
  const { rows } = await runQuery(nested, 'rows', { view: { expanded }, offset: 0, limit: 10 });
  expect(rows.map(({ kind, depth }) => `${kind} ${depth}`)).toEqual(['call 0', 'fold 1', 'note 2', 'note 2', 'text 0']);
  expect(index).toBe(3);
});

describe('the tree', () => {
  test.each<[Partial<TreeOptions>, string[]]>([
    [{}, ['Round 1', 'Round 2', 'Round 3', 'Round 4']],
    [{ sortBy: 'duration' }, ['Round 4', 'Round 2', 'Round 1', 'Round 3']],
    [{ failuresOnly: true }, ['Round 2']],
    [{ groupBy: 'tool', sortBy: 'duration' }, ['Bash', 'Grep', 'Read', 'Edit', 'Write', 'TodoWrite']],
  ])('with %j', async (options, labels) => {
    const nodes = await runQuery(inspection, 'tree', { options: { ...byRound, ...options }, key: null });
    expect(nodes.map(({ label }) => label)).toEqual(labels);
  });

  test('groups many siblings, and finds the path through the groups', async () => {
    const wide = built((builder, ref) => {
      builder.round(ref);
      for (let index = 0; index < 1200; index++) builder.call(ref, { id: `c${index}`, name: `tool ${index}` });
    });
    const path = await runQuery(wide, 'treePath', { options: byRound, id: 1101 });
    expect(path.map(({ label }) => label)).toEqual(['Round 1', '1,001 to 1,200', 'tool 1100']);
    expect(await runQuery(wide, 'tree', { options: byRound, key: path[1]?.key })).toHaveLength(200);
  });

  test('keeps its groups true as the trace grows, also where an early round changes', async () => {
    const growing = new Trace('test', 'Test', { cacheAccounting: 'unknown' });
    const builder = new Builder(growing);
    const ref = new SourceFile('test', new MemoryBytes(Buffer.from('{}'))).refTo(0, 2);
    const addRounds = (count: number): void => {
      for (let index = 0; index < count; index++)
        builder.call(ref, { id: null, name: 'Bash', round: builder.round(ref) });
    };
    const groups = async (): Promise<string[]> => {
      const now = new Inspection(growing, { findings: [], judgements: [] });
      const nodes = await runQuery(now, 'tree', { options: byRound, key: null });
      return nodes.map(({ description, status }) => `${description}${status ? ', failed' : ''}`);
    };

    addRounds(1100);
    expect(await groups()).toEqual(['500 calls', '500 calls', '100 calls']);
    addRounds(2);
    builder.setStatus(growing.calls[700]!, 'error');
    expect(await groups()).toEqual(['500 calls', '500 calls, failed', '102 calls']);
    builder.call(ref, { id: null, name: 'Bash', round: growing.rounds[499] });
    expect(await groups()).toEqual(['501 calls', '500 calls, failed', '102 calls']);
    builder.setStatus(growing.calls[700]!, 'ok');
    expect(await groups()).toEqual(['501 calls', '500 calls', '102 calls']);
  });
});
