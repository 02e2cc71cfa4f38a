// Results only: how the time grows is for bench/scaling.ts.
import { expect, test } from 'vitest';
import { EXTREMES } from '../../../bench/extremes';
import { callLine } from '../../../src/core/views/lines';
import { summaryOf } from '../../../src/core/views/summary';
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
