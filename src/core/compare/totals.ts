import { tidyCost } from '../analysis/cost/run-cost';
import { spaced } from '../display/text';
import { groupBy } from '../lists';
import type { Severity } from '../model/values';
import type { PricedSummary, Summary } from '../views/types';
import { costCaveat } from '../views/words';
import type { Both, ComparedCall, ComparedTool, Total } from './types';

export interface Figures extends PricedSummary {
  problems: Record<Severity, number>;
}

type Measure = [id: string, label: string, unit: Total['unit'], of: (run: Figures) => number | null];

const MEASURES: Record<Total['group'], Measure[]> = {
  work: [
    ['durationMs', 'Duration', 'ms', (run) => run.durationMs],
    ['modelMs', 'Model time', 'ms', (run) => run.modelMs],
    ['toolMs', 'Tool time', 'ms', (run) => run.toolMs],
    ['rounds', 'Rounds', 'count', (run) => run.rounds],
    ['toolCalls', 'Tool calls', 'count', (run) => run.toolCalls],
    ['failedCalls', 'Failed calls', 'count', (run) => run.failedCalls],
    ['findings', 'Findings', 'count', ({ problems }) => problems.error + problems.warning],
  ],
  spend: [
    ['cost', 'Cost', 'usd', (run) => run.cost.usd],
    ['inputTokens', 'Input tokens', 'count', (run) => run.usage.inputTokens],
    ['outputTokens', 'Output tokens', 'count', (run) => run.usage.outputTokens],
    ['cacheReadTokens', 'Cache read', 'count', (run) => run.usage.cacheReadTokens],
    ['cacheWriteTokens', 'Cache write', 'count', (run) => run.usage.cacheWriteTokens],
    ['promptTokens', 'Input with cache', 'count', (run) => run.promptTokens],
    ['reasoningChars', 'Reasoning characters', 'count', (run) => run.reasoningChars],
  ],
};

function noteOn(id: string, { a, b }: Both<Figures>): string | null {
  const namesWhere = (holds: (run: Figures) => boolean): string =>
    [holds(a) && 'A', holds(b) && 'B'].filter(Boolean).join(' and ');
  if (
    id === 'inputTokens' &&
    namesWhere(({ usage }) => Boolean(usage.cacheReadTokens) || Boolean(usage.cacheWriteTokens))
  ) {
    const unsure = namesWhere(({ promptTokens }) => promptTokens === null);
    if (unsure) return `Whether input includes cached tokens is not recorded for ${unsure}.`;
    if (a.cacheAccounting !== b.cacheAccounting) return 'Only one of the formats counts cached tokens as input.';
  }
  const lacking = (id === 'rounds' || id === 'toolCalls') && namesWhere((run) => run.countsAreLowerBound);
  if (lacking) return `This is a lower bound for ${lacking}, whose work is known only in part.`;
  const partial = id === 'outputTokens' && namesWhere((run) => run.outputIsLowerBound);
  if (partial) return `Output tokens are a lower bound for ${partial}.`;
  const partialInput = id === 'inputTokens' && namesWhere((run) => run.inputIsLowerBound);
  if (partialInput) return `Input tokens are a lower bound for ${partialInput}.`;
  const untimed =
    (id === 'modelMs' && namesWhere((run) => run.modelTimeIsLowerBound)) ||
    (id === 'toolMs' && namesWhere((run) => run.toolTimeIsLowerBound));
  if (untimed) return `This is a lower bound for ${untimed}, where some durations are not recorded.`;
  const waiting = id === 'durationMs' && namesWhere((run) => Boolean(run.waitingMs));
  return waiting ? `The duration includes waiting for the person in ${waiting}.` : null;
}

function differenceOf(a: number | null, b: number | null): number | null {
  return a === null || b === null ? null : tidyCost(b - a);
}

/** A figure that leaves out a whole model can't be set against another. */
function costTotal(total: Total, { a, b }: Both<Figures>): Total {
  const isComparable = a.cost.unpricedModels.length + b.cost.unpricedModels.length === 0;
  const [ofA, ofB] = [costCaveat(a.cost), costCaveat(b.cost)];
  const note = ofA === ofB ? ofA && `A and B: ${ofA}` : spaced(ofA && `A: ${ofA}`, ofB && `B: ${ofB}`);
  return {
    ...total,
    difference: isComparable ? total.difference : null,
    note: note || null,
    costs: { a: a.cost, b: b.cost },
  };
}

export function totalsOf(runs: Both<Figures>): Total[] {
  return (['work', 'spend'] as const).flatMap((group) =>
    MEASURES[group].map(([id, label, unit, of]): Total => {
      const [a, b] = [of(runs.a), of(runs.b)];
      const difference = differenceOf(a, b);
      const total = { id, label, group, unit, a, b, difference, note: difference === null ? null : noteOn(id, runs) };
      return id === 'cost' ? costTotal(total, runs) : total;
    }),
  );
}

const MAX_TOOLS = 12;

export function differingTools(calls: Both<ComparedCall[]>): ComparedTool[] {
  const [ofA, ofB] = [groupBy(calls.a, ({ name }) => name), groupBy(calls.b, ({ name }) => name)];
  const gap = ({ a, b }: ComparedTool): number => Math.abs(b - a);
  return [...new Set([...ofA.keys(), ...ofB.keys()])]
    .map((name) => ({ name, a: ofA.get(name)?.length ?? 0, b: ofB.get(name)?.length ?? 0 }))
    .filter(gap)
    .sort((one, other) => gap(other) - gap(one))
    .slice(0, MAX_TOOLS);
}

/** For scripts, to which `costUsd` means what the traces record. */
export function recordedCostOf(runs: Both<Summary>): Pick<Total, 'id' | 'a' | 'b' | 'difference' | 'note'> {
  const [a, b] = [runs.a.usage.costUsd, runs.b.usage.costUsd];
  return { id: 'costUsd', a, b, difference: differenceOf(a, b), note: null };
}
