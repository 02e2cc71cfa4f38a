import type { Thread, Tally } from './events';
import type { Trace } from './trace';
import { addUsage, overlayUsage } from './usage';

/** Without its sub-agents. */
export function ownTally({ tally, recorded, subAgents, lacksOwnLog, unfinishedRounds, roundsLacking }: Thread): Tally {
  const stated = recorded && !(recorded.includesSubAgents && subAgents.length > 0) ? recorded.usage : null;
  return {
    ...tally,
    usage: overlayUsage(tally.usage, stated ?? {}),
    countsAreLowerBound: lacksOwnLog,
    usageIsLowerBound: (lacksOwnLog || unfinishedRounds > 0) && (stated?.outputTokens ?? null) === null,
    lacksInput: roundsLacking.inputTokens.size > 0 && (stated?.inputTokens ?? null) === null,
    lacksOutput: roundsLacking.outputTokens.size > 0 && (stated?.outputTokens ?? null) === null,
  };
}

/** `tallies` keeps each thread's result, so that asking for all of a deep chain of sub-agents stays linear. */
export function rolledUpTally(root: Thread, tallies = new Map<Thread, Tally>()): Tally {
  const threads = tallies.has(root) ? [] : [root];
  for (const thread of threads)
    for (const subAgent of thread.subAgents) if (!tallies.has(subAgent)) threads.push(subAgent);

  // Children first, and without recursion: the file sets the depth.
  for (const thread of threads.reverse()) {
    const total = ownTally(thread);
    if (thread.missingLogs.size > 0) total.countsAreLowerBound = total.usageIsLowerBound = true;
    for (const subAgent of thread.subAgents) {
      const part = tallies.get(subAgent) ?? ownTally(subAgent);
      total.countsAreLowerBound ||= part.countsAreLowerBound;
      total.usageIsLowerBound ||= part.usageIsLowerBound;
      total.lacksInput ||= part.lacksInput;
      total.lacksOutput ||= part.lacksOutput;
      total.rounds += part.rounds;
      total.toolCalls += part.toolCalls;
      total.failedCalls += part.failedCalls;
      total.reasoningChars += part.reasoningChars;
      addUsage(total.usage, part.usage);
    }
    if (thread.recorded?.includesSubAgents) {
      total.usage = overlayUsage(total.usage, thread.recorded.usage);
      total.usageIsLowerBound &&= thread.recorded.usage.outputTokens === null;
      total.lacksInput &&= thread.recorded.usage.inputTokens === null;
      total.lacksOutput &&= thread.recorded.usage.outputTokens === null;
    }
    tallies.set(thread, total);
  }
  return tallies.get(root) ?? ownTally(root);
}

/** Of the whole run. */
export function runTotals(trace: Trace): Tally {
  const totals = rolledUpTally(trace.main);
  const isPartlyRead = trace.facts.saw.unread.length > 0;
  return {
    ...totals,
    countsAreLowerBound: totals.countsAreLowerBound || isPartlyRead,
    usageIsLowerBound: totals.usageIsLowerBound || trace.usageIsLowerBound || isPartlyRead,
  };
}
