import type { Tally, Thread } from './events';
import { addUsage, overlayUsage } from './usage';

/** Without its sub-agents. */
export function ownTally({ tally, recorded, subAgents }: Thread): Tally {
  const isOwn = recorded && !(recorded.includesSubAgents && subAgents.length > 0);
  return { ...tally, usage: overlayUsage(tally.usage, isOwn ? recorded.usage : {}) };
}

/** `tallies` keeps each thread's result, so that asking for all of a deep chain of sub-agents stays linear. */
export function rolledUpTally(root: Thread, tallies = new Map<Thread, Tally>()): Tally {
  const threads = tallies.has(root) ? [] : [root];
  for (const thread of threads)
    for (const subAgent of thread.subAgents) if (!tallies.has(subAgent)) threads.push(subAgent);

  // Children first, and without recursion: the file sets the depth.
  for (const thread of threads.reverse()) {
    const total = ownTally(thread);
    for (const subAgent of thread.subAgents) {
      const part = tallies.get(subAgent) ?? subAgent.tally;
      total.rounds += part.rounds;
      total.toolCalls += part.toolCalls;
      total.failedCalls += part.failedCalls;
      total.reasoningChars += part.reasoningChars;
      addUsage(total.usage, part.usage);
    }
    if (thread.recorded?.includesSubAgents) total.usage = overlayUsage(total.usage, thread.recorded.usage);
    tallies.set(thread, total);
  }
  return tallies.get(root) ?? root.tally;
}
