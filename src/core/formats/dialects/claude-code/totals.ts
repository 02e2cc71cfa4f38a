// The totals that the client keeps. They run on from turn to turn and, since 2.1.277, into a resumed or forked session.
import { addToModel, addUsage, type Billed, billedAs, subtractUsage, sumOf, usageOf } from '../../../model/usage';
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

type ByModel = ReadonlyMap<string, Billed>;

/** The entries of a `modelUsage`. */
export function modelsIn(byModel: Node): ByModel {
  const models = isObject(byModel.value) ? Object.keys(byModel.value) : [];
  return new Map(
    models.map((model) => {
      const [inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, costUsd] = MODEL_FIELDS.map((field) =>
        amountOf(byModel.at(model, field)),
      );
      const usage = usageOf({ inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, costUsd });
      return [model, billedAs(usage, { webSearches: amountOf(byModel.at(model, 'webSearchRequests')) ?? 0 })];
    }),
  );
}

/** Null if there is no model. */
export function sumOfModels(models: ByModel): Usage | null {
  return models.size > 0 ? sumOf([...models.values()].map(({ usage }) => usage)) : null;
}

export function tokensIn({ inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens }: Usage): number {
  return (inputTokens ?? 0) + (outputTokens ?? 0) + (cacheReadTokens ?? 0) + (cacheWriteTokens ?? 0);
}

function covers(total: Usage, earlier: Usage, since?: Usage): boolean {
  return USAGE_FIELDS.every((field) => (total[field] ?? 0) >= (earlier[field] ?? 0) + (since?.[field] ?? 0));
}

interface Report {
  sessionId: unknown;
  total: Usage;
  models?: ByModel;
}

/** Adds up reports, each of which may include an earlier one. No field says whether it does, but the figures do. */
export class RunningTotals {
  readonly sum = usageOf();
  /** The latest report of each session, the most recent first. */
  private reports: Report[] = [];

  /** `byModel` is kept up as `sum` is. */
  constructor(private readonly byModel = new Map<string, Billed>()) {}

  /** `own` is what was seen of the work since the client last started, if it may have done so after the last report. */
  add(sessionId: unknown, total: Usage, own?: Usage, models?: ByModel): void {
    const included = this.includedIn(total, sessionId, own);
    addUsage(this.sum, total);
    subtractUsage(this.sum, included?.total ?? null);
    for (const [model, part] of models ?? []) addToModel(this.byModel, model, part);
    for (const [model, part] of included?.models ?? []) addToModel(this.byModel, model, part, -1);
    const others = this.reports.filter((report) => report.sessionId !== sessionId);
    this.reports = [{ sessionId, total, models }, ...others.slice(0, MAX_SESSIONS)];
  }

  /** The client has set its totals to zero. */
  reset(): void {
    this.reports = [];
  }

  private includedIn(total: Usage, sessionId: unknown, own?: Usage): Report | undefined {
    const last = this.reports.find((report) => report.sessionId === sessionId);
    if (!last) return own && tokensIn(own) > 0 ? this.reports.find((one) => covers(total, one.total, own)) : last;
    // What the report holds beyond its own work is either about the last report, or about nothing.
    const carriedOver = tokensIn(total) - (own ? tokensIn(own) : 0);
    return covers(total, last.total) && carriedOver >= tokensIn(last.total) / 2 ? last : undefined;
  }
}
