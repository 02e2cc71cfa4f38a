import { Pricing } from '../analysis/cost/pricing';
import { estimatedCost, runCost, tidyCost } from '../analysis/cost/run-cost';
import { startOf } from '../analysis/time/clock-time';
import { lacksToolTime, totalToolMs, waitingMsOf } from '../analysis/time/waits';
import { promptTokens } from '../analysis/usage/context';
import { oneLine } from '../display/text';
import type { Thread } from '../model/events';
import { rolledUpTally, runTotals } from '../model/tally';
import type { Trace } from '../model/trace';
import { shownRun } from './runs';
import type { PricedSummary, Summary } from './types';

const UNFINISHED =
  'A response that was logged without a stop reason lacks its final token count, so the output total is a lower bound.';
const MISSING_LOG = "A sub-agent's log is missing, so the totals hold only the work that other logs tell of.";

/** The main agent's, then those of its sub-agents at any depth. */
export function threadsOf({ main }: Trace): Thread[] {
  return threadsUnder(main);
}

export function threadsUnder(agent: Thread): Thread[] {
  const threads = [agent];
  for (const thread of threads) for (const subAgent of thread.subAgents) threads.push(subAgent);
  return threads;
}

/** For a trace that is opening: it needs neither the price list nor a pass over the rounds. */
export function unpricedSummaryOf(trace: Trace): Summary {
  const { usage, lacksInput, lacksOutput, ...counts } = runTotals(trace);
  // A count that no round has is unknown, which is no bound.
  const isInputShort = lacksInput && usage.inputTokens !== null;
  const isOutputShort = lacksOutput && usage.outputTokens !== null;
  const { duration, main, traits } = trace;
  const threads = threadsOf(trace);
  const subAgents = threads.length - 1;
  // An unfinished response lacks only output.
  const lacksRequests = trace.usageIsLowerBound || (counts.countsAreLowerBound && counts.usageIsLowerBound);
  const usageNotes = [...trace.usageNotes];
  if (usageNotes.length === 0 && usage.outputTokens !== null) usageNotes.push('Totals are the sum over all rounds.');
  if (counts.usageIsLowerBound && threads.some(({ unfinishedRounds }) => unfinishedRounds > 0))
    usageNotes.push(UNFINISHED);
  if (isInputShort) usageNotes.push('Some rounds lack their input count, so the input total is a lower bound.');
  if (isOutputShort) usageNotes.push('Some rounds lack their output count, so the output total is a lower bound.');
  if (rolledUpTally(main).countsAreLowerBound) usageNotes.push(MISSING_LOG);
  else if (subAgents > 0) usageNotes.push('The work of sub-agents is included.');
  return {
    format: trace.format,
    models: [...trace.models].map((model) => oneLine(model)),
    status: main.status,
    durationMs: duration?.ms ?? null,
    ...counts,
    usage: { ...usage, costUsd: tidyCost(usage.costUsd) },
    formatLabel: trace.formatLabel,
    title: trace.title === null ? null : oneLine(trace.title),
    durationBasis: duration?.basis ?? null,
    waitingMs: duration?.basis === 'elapsed' ? waitingMsOf(trace) : null,
    modelMs: main.modelMs,
    toolMs: totalToolMs(trace),
    modelTimeIsLowerBound: main.modelMs !== null && main.timedRounds < main.tally.rounds,
    toolTimeIsLowerBound: lacksToolTime(trace),
    startedAt: startOf(trace),
    cacheAccounting: traits.cacheAccounting,
    promptTokens: promptTokens(usage, traits.cacheAccounting),
    usageNotes,
    usageIsLowerBound: counts.usageIsLowerBound || trace.inputIsLowerBound || isInputShort || isOutputShort,
    inputIsLowerBound: trace.inputIsLowerBound || lacksRequests || isInputShort,
    outputIsLowerBound: counts.usageIsLowerBound || isOutputShort,
    reading: trace.reading,
    score: shownRun(trace)?.score ?? null,
    subAgents,
    traces: trace.runs.size > 1 || trace.traceId !== null ? [...trace.runs.values()] : [],
    traceId: trace.traceId,
    damaged: trace.damage.length > 0 || trace.tails.size > 0,
  };
}

export function summaryOf(trace: Trace, pricing = new Pricing(trace)): PricedSummary {
  return { ...unpricedSummaryOf(trace), estimatedCostUsd: estimatedCost(pricing), cost: runCost(pricing) };
}
