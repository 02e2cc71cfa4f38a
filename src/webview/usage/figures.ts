// How usage is worded.
import type { Spend } from '../../core/analysis/cost/spend';
import { spaced } from '../../core/display/text';
import { costFigure, costOfSpend, plural } from '../../core/display/units';
import type { CacheAccounting, Fact } from '../../core/model/values';
import type { Capped, Column, ModelRow } from '../../core/views/usage/types';
import type { Summary } from '../../core/views/types';

export function costText(spend: Spend): string | null {
  return costFigure(costOfSpend(spend));
}

const ACCOUNTING_NOTES: Record<CacheAccounting, string> = {
  separate: 'Cached tokens are counted beside the input.',
  included: 'Cached tokens are part of the input.',
  unknown: 'This trace does not say whether cached tokens are part of the input, so the two are never added.',
};

/** How to read the table of models, and why it may not add up to the header's totals. */
export function modelNote({ rows, omitted }: Capped<ModelRow>, { usage, cacheAccounting }: Summary): string {
  const differs = (['inputTokens', 'outputTokens'] as const).some(
    (field) => rows.reduce((sum, row) => sum + (row[field] ?? 0), 0) !== (usage[field] ?? 0),
  );
  return spaced(
    Boolean(usage.cacheReadTokens || usage.cacheWriteTokens) && ACCOUNTING_NOTES[cacheAccounting],
    differs && omitted === 0 && "These are sums over the rounds, and the trace's own totals differ from them.",
  );
}

export function columnFacts(column: Column, accounting: CacheAccounting): Fact[] {
  const tokens = (label: string, count: number | null): Fact => ({
    label,
    value: count === null ? null : plural(count, 'token'),
  });
  const { contextTokens, freshTokens, inputTokens, cacheReadTokens, cacheWriteTokens } = column;
  const isSplit = accounting !== 'unknown' && Boolean(cacheReadTokens || cacheWriteTokens);
  const facts = isSplit
    ? [tokens('Context', contextTokens), tokens('Uncached input', freshTokens)]
    : [tokens('Input', inputTokens)];
  if (cacheReadTokens !== null) facts.push(tokens('Cache read', cacheReadTokens));
  if (cacheWriteTokens) facts.push(tokens('Cache write', cacheWriteTokens));
  facts.push(tokens('Output', column.outputTokens), {
    label: column.estimatedUsd === null ? 'Cost' : 'Estimated cost',
    value: costText(column),
  });
  return facts;
}
