// What each step adds to its run's totals, so that history which another run has paid for can be taken off.
import { clockTimeOf } from '../../analysis/time/clock-time';
import { promptTokens } from '../../analysis/usage/context';
import { addKnown } from '../../model/usage';
import type { Inspection } from '../../views/inspection';
import type { Step } from './history';
import { maskedLine } from '../row-of';
import { rounded } from '../table/figures';
import type { RunRow } from '../table/row';

const AMOUNTS = [
  'rounds',
  'reasoning',
  'input',
  'output',
  'cacheRead',
  'cacheWrite',
  'prompt',
  'recorded',
  'estimated',
  'cost',
] as const;
type Amounts = Record<(typeof AMOUNTS)[number], number | null>;

/** `amounts` are in the order of `AMOUNTS`, and `tools` are positions among the row's. */
type Charge = [startMs: number | null, amounts: (number | null)[], tools: number[]];

/** As JSON, which takes little memory, and is parsed only for the few runs that repeat another. */
export function ledgerOf({ trace, pricing }: Inspection, steps: readonly Step[], row: RunRow): string {
  const toolIndex = new Map(row.tools.map(({ name }, index) => [name, index]));
  const priced = new Map(pricing.charges.map((charge) => [charge.round, charge]));
  const charges = steps.map(({ lead, asked, texts, calls }, index): Charge => {
    const usage = lead.kind === 'round' ? lead.usage : null;
    const charge = lead.kind === 'round' ? priced.get(lead) : undefined;
    const amounts: Amounts = {
      rounds: Number(lead.kind === 'round'),
      reasoning: texts.reduce((sum, { chars }) => sum + chars, 0),
      input: usage?.inputTokens ?? null,
      output: usage?.outputTokens ?? null,
      cacheRead: usage?.cacheReadTokens ?? null,
      cacheWrite: usage?.cacheWriteTokens ?? null,
      prompt: usage && promptTokens(usage, trace.traits.cacheAccounting),
      recorded: usage?.costUsd ?? null,
      estimated: charge?.estimate.usd ?? null,
      // A total that the session states for itself holds none of the history that it took over.
      cost: (charge?.isRecorded ? usage?.costUsd : charge?.estimate.usd) ?? null,
    };
    const opener = asked === steps[index - 1]?.asked ? lead : (asked ?? lead);
    const tools = calls.map(({ name }) => toolIndex.get(name) ?? toolIndex.get(maskedLine(name)) ?? -1);
    return [clockTimeOf(trace, opener.at), AMOUNTS.map((name) => amounts[name]), tools];
  });
  return JSON.stringify(charges);
}

function less(total: number | null, part: number | null): number | null {
  return total === null ? null : Math.max(0, rounded(total - (part ?? 0)));
}

/** The row for the steps that are not `repeated`. The sums of time that can't be told apart become unknown. */
export function withoutSteps(row: RunRow, ledger: string, repeated: ReadonlySet<number>): RunRow {
  const all = JSON.parse(ledger) as Charge[];
  const charges = all.filter((_, step) => repeated.has(step));
  const sum = (name: keyof Amounts): number | null =>
    charges.reduce<number | null>(
      (total, [, amounts]) => addKnown(total, amounts[AMOUNTS.indexOf(name)] ?? null),
      null,
    );
  const calls = charges.flatMap(([, , tools]) => tools);
  const failures = row.failures.filter(({ step }) => !repeated.has(step));
  const startedMs = all.find((_, step) => !repeated.has(step))?.[0] ?? null;
  const durationMs = startedMs === null ? null : less(row.endedMs, startedMs);
  const { usage, cost } = row;
  return {
    ...row,
    rounds: row.rounds - (sum('rounds') ?? 0),
    toolCalls: row.toolCalls - calls.length,
    failedCalls: row.failedCalls - (row.failures.length - failures.length),
    reasoningChars: row.reasoningChars - (sum('reasoning') ?? 0),
    usage: {
      inputTokens: less(usage.inputTokens, sum('input')),
      outputTokens: less(usage.outputTokens, sum('output')),
      cacheReadTokens: less(usage.cacheReadTokens, sum('cacheRead')),
      cacheWriteTokens: less(usage.cacheWriteTokens, sum('cacheWrite')),
      costUsd: less(usage.costUsd, sum('recorded')),
    },
    promptTokens: less(row.promptTokens, sum('prompt')),
    estimatedCostUsd: less(row.estimatedCostUsd, sum('estimated')),
    cost: { ...cost, usd: less(cost.usd, sum('cost')) },
    startedMs,
    startedAt: startedMs === null ? null : new Date(startedMs).toJSON(),
    durationMs,
    durationBasis: durationMs === null ? null : 'elapsed',
    waitingMs: null,
    modelMs: null,
    toolMs: null,
    modelTimeIsLowerBound: false,
    toolTimeIsLowerBound: false,
    failures,
    tools: row.tools
      .map(({ name, calls: count }, index) => ({
        name,
        calls: count - calls.filter((tool) => tool === index).length,
        failed: failures.filter(({ tool }) => tool === name).length,
      }))
      .filter(({ calls: count }) => count > 0),
  };
}
