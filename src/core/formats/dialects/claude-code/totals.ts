// The totals that the client keeps. They run on from turn to turn and, since 2.1.277, into a resumed or forked session.
import { addUsage, subtractUsage, usageOf } from '../../../model/usage';
import { type Usage, USAGE_FIELDS } from '../../../model/values';
import { isObject, type Node } from '../../../source/node';
import { amountOf } from '../../shared/validate';

export const MODEL_FIELDS = [
  'inputTokens',
  'outputTokens',
  'cacheReadInputTokens',
  'cacheCreationInputTokens',
  'costUSD',
];

/** A fork's parent is looked for among this many sessions before it. */
const MAX_SESSIONS = 32;

/** The sum of a `modelUsage`, or null if it names no model. */
export function sumOfModels(byModel: Node): Usage | null {
  const models = isObject(byModel.value) ? Object.keys(byModel.value) : [];
  const sum = usageOf();
  for (const model of models) {
    const [inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, costUsd] = MODEL_FIELDS.map((field) =>
      amountOf(byModel.at(model, field)),
    );
    addUsage(sum, usageOf({ inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, costUsd }));
  }
  return models.length > 0 ? sum : null;
}

export function tokensIn({ inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens }: Usage): number {
  return (inputTokens ?? 0) + (outputTokens ?? 0) + (cacheReadTokens ?? 0) + (cacheWriteTokens ?? 0);
}

function covers(total: Usage, earlier: Usage, since?: Usage): boolean {
  return USAGE_FIELDS.every((field) => (total[field] ?? 0) >= (earlier[field] ?? 0) + (since?.[field] ?? 0));
}

/** Adds up reports, each of which may include an earlier one. No field says whether it does, but the figures do. */
export class RunningTotals {
  readonly sum = usageOf();
  /** The latest report of each session, the most recent first. */
  private reports: { sessionId: unknown; total: Usage }[] = [];

  /** `own` is what was seen of the work since the client last started, if it may have done so after the last report. */
  add(sessionId: unknown, total: Usage, own?: Usage): void {
    addUsage(this.sum, total);
    subtractUsage(this.sum, this.includedIn(total, sessionId, own) ?? null);
    const others = this.reports.filter((report) => report.sessionId !== sessionId);
    this.reports = [{ sessionId, total }, ...others.slice(0, MAX_SESSIONS)];
  }

  /** The client has set its totals to zero. */
  reset(): void {
    this.reports = [];
  }

  private includedIn(total: Usage, sessionId: unknown, own?: Usage): Usage | undefined {
    const last = this.reports.find((report) => report.sessionId === sessionId)?.total;
    if (!last)
      return own && tokensIn(own) > 0 ? this.reports.find((one) => covers(total, one.total, own))?.total : last;
    // What the report holds beyond its own work is either about the last report, or about nothing.
    const carriedOver = tokensIn(total) - (own ? tokensIn(own) : 0);
    return covers(total, last) && carriedOver >= tokensIn(last) / 2 ? last : undefined;
  }
}
