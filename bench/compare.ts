// How long two runs of 10,000 calls take to compare, beside the time that reading them takes.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { OpenComparison } from '../src/core/compare/open-comparison';
import type { ComparisonOverview } from '../src/core/compare/types';
import { loadTrace } from '../src/core/session/loader';

export interface CompareFigures {
  scenario: string;
  calls: number;
  /** Indexing both files, and nothing else. */
  readMs: number;
  /** From two paths to the aligned rows: reading, checking and comparing. */
  totalMs: number;
  /** `totalMs` over `readMs`. */
  ratio: number;
  counts: ComparisonOverview['counts'];
}

type CommandAt = (index: number) => string;

const build: CommandAt = (index) => `npm test -- packages/part-${index} --reporter dot`;

/** The last two defeat a plain diff, whose work grows with the square of the differences. */
const SCENARIOS: [name: string, a: CommandAt, b: CommandAt][] = [
  ['identical', build, build],
  ['one call in ten changed', build, (index) => build(index) + (index % 10 === 5 ? ' --bail' : '')],
  ['wholly different', build, (index) => `grep -rn needle${index} src`],
  ['the same 50 calls in another order', (index) => build(index % 50), (index) => build((index * 7) % 50)],
];

function syntheticLog(calls: number, commandAt: CommandAt): string {
  const messages: [role: string, block: object][] = [['user', { type: 'text', text: 'A synthetic task.' }]];
  for (let index = 0; index < calls; index++) {
    const [id, command] = [`call_${index}`, commandAt(index)];
    messages.push(['assistant', { type: 'tool_use', id, name: 'Bash', input: { command } }]);
    messages.push(['user', { type: 'tool_result', tool_use_id: id, content: `${command}\n`.repeat(10) }]);
  }
  const lines = messages.map(([role, block], index) => ({
    type: role,
    uuid: `u${index}`,
    parentUuid: index === 0 ? null : `u${index - 1}`,
    timestamp: new Date(Date.UTC(2026, 0, 1) + index * 1000).toISOString(),
    message: { id: `m${index}`, role, model: 'synthetic', content: [block] },
  }));
  return lines.map((line) => `${JSON.stringify(line)}\n`).join('');
}

export async function benchCompare(calls = 10_000): Promise<CompareFigures[]> {
  const folder = mkdtempSync(join(tmpdir(), 'agent-trace-bench-'));
  const [a, b] = [{ path: join(folder, 'a.jsonl') }, { path: join(folder, 'b.jsonl') }];
  const figures: CompareFigures[] = [];
  try {
    for (const [scenario, ofA, ofB] of SCENARIOS) {
      writeFileSync(a.path, syntheticLog(calls, ofA));
      writeFileSync(b.path, syntheticLog(calls, ofB));
      const started = performance.now();
      const { overview } = await new OpenComparison({
        a: { input: a, options: {} },
        b: { input: b, options: {} },
      }).load();
      const compared = performance.now();
      for (const input of [a, b]) loadTrace(input);
      const [totalMs, readMs] = [compared - started, performance.now() - compared];
      figures.push({ scenario, calls, readMs, totalMs, ratio: totalMs / readMs, counts: overview.counts });
    }
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
  return figures;
}
