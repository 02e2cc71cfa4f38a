// How each agent's prompt grew from round to round. It reads no text, so it is cheap enough for a hover.
import type { Round, Thread, TraceEvent } from '../../model/events';
import { eachEvent } from '../../model/placement';
import type { Trace } from '../../model/trace';
import { promptTokens } from '../usage/context';

/** A prompt that falls below this share of the one before was built anew, whether or not the log says so. */
const REBUILT_SHARE = 0.5;
const EVENTS_PER_STEP = 2048;

/** Why a prompt counts as starting context, whole. */
export type Opening = 'first' | 'compaction' | 'rewind' | 'shrunk';

/** A round whose input is recorded. Its prompt is the start, what earlier rounds added, and its own growth. */
export interface Prompt {
  round: Round;
  tokens: number;
  /** What happened in its conversation since the prompt before. */
  events: TraceEvent[];
  opening: Opening | null;
  start: number;
  growth: number;
  /** The share of the earlier additions that it still holds. Below 1 where the prompt shrank. */
  kept: number;
  /** How many prompts hold its growth, itself included. */
  rounds: number;
  /** How often each token of its growth was sent: `rounds`, less what later prompts dropped. */
  timesSent: number;
}

export interface Ledger {
  prompts: Prompt[];
  /** What has happened since the last prompt. */
  pending: TraceEvent[];
}

function openingOf(tokens: number, events: readonly TraceEvent[], before: Prompt): Opening | null {
  for (const marker of ['compaction', 'rewind'] as const)
    if (events.some(({ extra }) => extra?.marker === marker)) return marker;
  return tokens < Math.max(before.start, before.tokens * REBUILT_SHARE) ? 'shrunk' : null;
}

function promptOf(round: Round, tokens: number, events: TraceEvent[], before: Prompt | undefined): Prompt {
  const opening = before ? openingOf(tokens, events, before) : 'first';
  const prompt = { round, tokens, events, opening, start: tokens, growth: 0, kept: 0, rounds: 1, timesSent: 1 };
  if (before && !opening) {
    prompt.start = before.start;
    prompt.growth = Math.max(0, tokens - before.tokens);
    prompt.kept = tokens < before.tokens ? (tokens - before.start) / (before.tokens - before.start) : 1;
  }
  return prompt;
}

/** Exact, unless the trace doesn't say whether cached tokens are part of the input. That still shows a cache miss. */
function leastTokensOf({ usage, extra }: Round, { traits }: Trace): number {
  if (!usage || usage.inputTokens === null || extra?.sumsRequests) return 0;
  const cached = (usage.cacheReadTokens ?? 0) + (usage.cacheWriteTokens ?? 0);
  return promptTokens(usage, traits.cacheAccounting) ?? Math.max(usage.inputTokens, cached);
}

/** Whether the size of every prompt is exact. */
export function sizesAreKnown({ rounds, traits: { cacheAccounting } }: Trace): boolean {
  return (
    cacheAccounting !== 'unknown' || !rounds.some(({ usage }) => usage?.cacheReadTokens || usage?.cacheWriteTokens)
  );
}

/** The main agent's comes first. */
export function* drawUpLedgers(trace: Trace): Generator<void, Map<Thread, Ledger>> {
  const ledgers = new Map<Thread, Ledger>([[trace.main, { prompts: [], pending: [] }]]);
  for (const event of eachEvent(trace)) {
    let ledger = ledgers.get(event.thread);
    if (!ledger) ledgers.set(event.thread, (ledger = { prompts: [], pending: [] }));
    // A request that failed reports zeros, which say nothing of the context.
    const tokens = event.kind === 'round' ? Math.round(leastTokensOf(event, trace)) : 0;
    if (event.kind === 'round' && tokens > 0) {
      ledger.prompts.push(promptOf(event, tokens, ledger.pending, ledger.prompts.at(-1)));
      ledger.pending = [];
    }
    if (event.kind !== 'fold') ledger.pending.push(event);
    if (event.id % EVENTS_PER_STEP === 0) yield;
  }
  for (const { prompts } of ledgers.values()) {
    let next: Prompt | undefined;
    for (const prompt of prompts.toReversed()) {
      if (next?.kept) {
        prompt.rounds += next.rounds;
        prompt.timesSent += next.kept * next.timesSent;
      }
      next = prompt;
    }
  }
  return ledgers;
}
