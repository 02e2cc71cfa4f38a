import { countWhile } from '../../lists';
import { oneLine, quote } from '../../display/text';
import { readBody } from '../../model/body';
import { readableOf } from '../../model/content';
import type { Call, Entry } from '../../model/events';
import type { Trace } from '../../model/trace';
import type { Ref } from '../../source/node';
import type { RuleContext } from '../rule';
import { type Reach, roundAround } from '../causes/reach';

/** `Bash call "toolu_7"` */
export function nameOf({ name, callId }: Call): string {
  return `${oneLine(name, 60)} call${callId === null ? '' : ` ${quote(callId)}`}`;
}

export function tokenOf(call: Call): Ref {
  return call.idRef ?? call.ref;
}

export function needsCalls({ trace }: RuleContext): string | null {
  return trace.calls.length > 0 ? null : 'The trace has no tool calls.';
}

export function needsResults({ trace }: RuleContext): string | null {
  return trace.facts.results > 0 ? null : 'The trace holds no tool results.';
}

export function needsResultIds(context: RuleContext): string | null {
  return needsResults(context) ?? (context.trace.facts.resultsById > 0 ? null : 'Each result is stored with its call.');
}

/** The events among which a call's result was due. */
export function answerReach(trace: Trace, call: Call): Reach {
  const passedAt = trace.facts.unanswered.get(call)?.passedBy.id ?? call.id;
  // A history that ends on an incomplete turn has no later event to go on with.
  return { from: call.id, to: passedAt > call.id ? passedAt : roundAround(trace, call.id).to };
}

/**
 * For a result that found no call, the call that was left without one: by its id where the two are in the wrong
 * order, and else by its place. A changed id shows on both sides, and is one fault.
 */
export function intendedCalls(trace: Trace): Map<Entry, Call> {
  const { orphans, duplicateResults, duplicateCalls, unanswered } = trace.facts;
  const intended = new Map<Entry, Call>();
  if (orphans.size + duplicateResults.length === 0) return intended;

  const waiting = [...new Set([...unanswered.keys(), ...duplicateCalls.map(({ call }) => call)])]
    .filter((call) => !call.resultRef)
    .sort((a, b) => a.id - b.id);
  const byId = new Map(waiting.map((call) => [call.callId, call]));
  const taken = new Set<Call>();
  for (const [result, { callId }] of orphans) {
    const call = byId.get(callId);
    if (!call || taken.has(call)) continue;
    intended.set(result, call);
    taken.add(call);
  }

  const strays = [...orphans.keys(), ...duplicateResults.map(({ result }) => result)].sort((a, b) => a.id - b.id);
  let next = 0;
  for (const result of strays) {
    if (intended.has(result) || orphans.get(result)?.cutOff) continue;
    const isPast = (call: Call): boolean => taken.has(call) || answerReach(trace, call).to < result.id;
    const before = countWhile(waiting, (call) => call.id < result.id);
    while (next < before && isPast(waiting[next] as Call)) next++;
    const call = next < before ? waiting[next] : undefined;
    if (call?.thread !== result.thread) continue;
    intended.set(result, call);
    taken.add(call);
  }
  return intended;
}

/** A request's history holds what the model said, but not how its responses ended. */
export function recordsEndings({ trace: { facts } }: RuleContext): boolean {
  return facts.streams + facts.saw.stops.count + facts.saw.failures.count > 0;
}

const NEVER_RAN =
  /\bnot (?:been )?(?:executed|run|started)\b|\b(?:aborted|cancell?ed|interrupted|skipped|discarded)\b/i;

/** A hosted tool is run by the provider while the response streams. */
export function hasRun({ status, resultRef, output, extra }: Call): boolean {
  if (!resultRef || extra?.hosted || (status !== 'ok' && status !== 'error')) return false;
  return !NEVER_RAN.test(readableOf(readBody(output)).text.slice(0, 80));
}
