// Usage is told only for the whole run, in one of two shapes.
import * as z from 'zod';
import { plural } from '../../display/units';
import type { Builder } from '../../model/builder';
import { addKnown, addToModel, billedAs, usageOf } from '../../model/usage';
import type { Usage } from '../../model/values';
import type { Node } from '../../source/node';
import { membersOf } from '../shared/nodes';
import { amountOf, tokens, validate } from '../shared/validate';

const statsSchema = z.object({ input_tokens: tokens, output_tokens: tokens, cached: tokens, total_tokens: tokens });

function streamUsage(figures: Node): Usage {
  const count = (key: string): number | null => amountOf(figures.at(key));
  return usageOf({
    inputTokens: count('input_tokens'),
    outputTokens: count('output_tokens'),
    cacheReadTokens: count('cached'),
  });
}

/** Of a stream's `result`. */
export function readStreamStats(builder: Builder, stats: Node): void {
  if (!stats.exists) return;
  const { trace } = builder;
  validate(builder, stats, statsSchema, 'set of statistics');
  const total = streamUsage(stats);
  builder.addUsage(total);
  for (const [name, figures] of membersOf(stats.at('models'))) {
    if (!figures.at('total_tokens').number) continue;
    trace.models.add(name);
    addToModel(trace.usageByModel, name, billedAs(streamUsage(figures)));
  }
  trace.usageNotes.add("Totals are those of the run's result, and include the CLI's own requests.");
  if ((amountOf(stats.at('total_tokens')) ?? 0) <= (addKnown(total.inputTokens, total.outputTokens) ?? 0)) return;
  trace.usageIsLowerBound = true;
  trace.usageNotes.add('The output count leaves out thoughts.');
}

/** Of `--output-format json`. */
export function readReportStats(builder: Builder, stats: Node): void {
  const { trace } = builder;
  let requests = 0;
  for (const [name, figures] of membersOf(stats.at('models'))) {
    const count = (key: string): number | null => amountOf(figures.at('tokens', key));
    const inputTokens = addKnown(count('prompt'), count('tool'));
    const usage = usageOf({
      inputTokens,
      outputTokens: addKnown(count('candidates'), count('thoughts')),
      cacheReadTokens: count('cached'),
    });
    builder.addUsage(usage);
    addToModel(trace.usageByModel, name, billedAs(usage));
    requests += amountOf(figures.at('api', 'totalRequests')) ?? 0;
    trace.models.add(name);
  }
  const calls = amountOf(stats.at('tools', 'totalCalls')) ?? 0;
  trace.usageNotes.add(
    `This output holds only the answer of a run of ${plural(requests, 'request')} and ${plural(calls, 'tool call')}. The tokens are the whole run's.`,
  );
}
