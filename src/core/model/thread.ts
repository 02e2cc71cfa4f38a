import type { Call, TraceEvent } from './events';
import { addUsage, overlayUsage, usageOf } from './usage';
import type { TraceStatus, Usage } from './values';

export interface Tally {
  rounds: number;
  toolCalls: number;
  failedCalls: number;
  reasoningChars: number;
  usage: Usage;
}

/** One agent's conversation: the main one, or a sub-agent's. Its tally is kept up as it is read. */
export class Thread {
  status: TraceStatus = 'unknown';
  readonly tally: Tally = { rounds: 0, toolCalls: 0, failedCalls: 0, reasoningChars: 0, usage: usageOf() };
  modelMs: number | null = null;
  toolMs: number | null = null;
  /** Totals that the file states. Where known, they count instead of the sum of the rounds. */
  recorded: { usage: Usage; includesSubAgents: boolean } | null = null;
  readonly subAgents: Thread[] = [];

  constructor(
    readonly name: string,
    /** The list that its events are shown in. */
    readonly events: TraceEvent[],
    readonly parent: Thread | null = null,
    /** The call that started it, if that is known. */
    readonly call: Call | null = null,
  ) {}
}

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
