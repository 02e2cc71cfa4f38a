// Results only: how the time grows is for bench/scaling.ts.
import { expect, test, vi } from 'vitest';
import { EXTREMES } from '../../../bench/extremes';
import { findingsPage } from '../../../src/core/views/findings';
import { Inspection } from '../../../src/core/views/inspection';
import { callLine } from '../../../src/core/views/lines';
import { summaryOf } from '../../../src/core/views/summary';
import { treePath } from '../../../src/core/views/tree';
import type { Summary } from '../../../src/core/views/types';
import { Checker } from '../../../src/core/rules/checker';
import { loadTrace } from '../../../src/core/session/loader';

type Name = keyof typeof EXTREMES;

function load(name: Name) {
  const extreme = EXTREMES[name];
  return loadTrace({ path: 'trace', bytes: Buffer.from(extreme.write(extreme.size)) });
}

test.each<[Name, Partial<Summary>, Record<string, number>]>([
  ['callsInOneMessage', { rounds: 1, toolCalls: 100_000 }, {}],
  ['callsInOneRound', { rounds: 1, toolCalls: 100_000 }, {}],
  ['callsInOneChoice', { rounds: 1, toolCalls: 100_000 }, {}],
  ['parentChain', { rounds: 50_000, status: 'completed' }, {}],
  ['nestedSpans', { toolCalls: 50_000 }, {}],
  ['fragments', { rounds: 1, reasoningChars: 3_000_000 }, {}],
  ['damagedLines', { rounds: 50_000, damaged: true }, { 'invalid-json': 100_000 }],
  ['damagedIndentedRecords', { rounds: 1, damaged: true }, { 'invalid-json': 100_000 }],
  ['findings', { toolCalls: 100_000 }, { 'unanswered-call': 100_000 }],
])('%s is read and checked in full', (name, summary, expected) => {
  const trace = load(name);
  const counts: Record<string, number> = {};
  for (const { rule } of new Checker(trace).run({ growing: false }).findings) counts[rule] = (counts[rule] ?? 0) + 1;
  expect(summaryOf(trace)).toMatchObject(summary);
  expect(counts).toEqual(expected);
});

test('each of 100,000 nested sub-agents counts the work beneath it', () => {
  const trace = load('nestedAgents');
  expect(summaryOf(trace)).toMatchObject({ subAgents: 100_000, toolCalls: 100_001 });
  const beneath = trace.calls.map((call) => callLine(trace, call).subAgent?.rolledUp.toolCalls ?? 0);
  expect(beneath.findIndex((calls, depth) => calls !== 100_000 - depth)).toBe(-1);
});

test('the path to a failure under 20,000 nested sub-agents tells of it at each level', () => {
  const failure = { type: 'tool_result', tool_use_id: 'c20000', content: 'No.', is_error: true };
  const result = { type: 'user', session_id: 's', parent_tool_use_id: 'c19999', message: { content: [failure] } };
  const text = `${EXTREMES.nestedAgents.write(20_000)}${JSON.stringify(result)}\n`;
  const trace = loadTrace({ path: 'trace', bytes: Buffer.from(text) });
  const inspection = new Inspection(trace, new Checker(trace).run({ growing: false }));
  const options = { groupBy: 'prompt', sortBy: 'order', failuresOnly: false } as const;
  const path = treePath(inspection, { options, id: trace.calls.at(-1)!.id });
  expect(path.filter(({ description }) => description.startsWith('1 failed inside'))).toHaveLength(20_000);
  expect(path.at(-1)).toMatchObject({ status: 'error' });
});

test('the findings of a damaged log are listed without reading its start again for each', () => {
  const bytes = Buffer.from(EXTREMES.damagedLines.write(2_000));
  const trace = loadTrace({ path: 'trace', bytes });
  const inspection = new Inspection(trace, new Checker(trace).run({ growing: false }));
  const copyTo = vi.spyOn(trace.files[0]!.bytes, 'copyTo');
  const { findings } = findingsPage(inspection, { offset: 0, limit: Infinity, order: 'file' });
  expect(findings.filter(({ fix }) => fix)).toHaveLength(2_000);
  expect(copyTo.mock.calls.filter(([, position]) => position === 0).length).toBeLessThan(20);
});
