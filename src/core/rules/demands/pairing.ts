// Faults of pairing that a log excuses, because the client usually mends them, until a refusal shows that it didn't.
import type { Call } from '../../model/events';
import { Node, type Ref } from '../../source/node';
import { nameOf, tokenOf } from '../support/calls';
import type { Breach, Wording } from './demand';
import type { History } from './history';
import { isPrompt, type Message, responsesIn } from './messages';
import { names } from './wording';

/** A refusal that names no id can only be about the last response: the provider accepted all that came before. */
function suspectsOf({ events }: History, refusal: Wording): Call[] {
  const calls = events
    .filter((event) => event.kind === 'call')
    .filter(({ extra }) => !extra?.hosted && !extra?.uncounted);
  const last = events.filter((event) => event.kind === 'round').findLast(({ status }) => status !== 'failed');
  const named = calls.filter(({ callId }) => names(refusal, callId));
  return named.length > 0 || refusal.namesAnId ? named : calls.filter(({ round }) => round === last);
}

function promptBetween(messages: readonly Message[], call: Ref, result: Ref): Message | undefined {
  return messages.find(
    (message) => message.ref.start > call.start && message.ref.start < result.start && isPrompt(message),
  );
}

export function* abortedCalls(history: History, refusal: Wording): Iterable<Breach> {
  for (const call of suspectsOf(history, refusal)) {
    const { ref, resultRef, callId, name } = call;
    const place = { ref: tokenOf(call), event: call };
    const prompt = resultRef && refusal.namesAnId && promptBetween(history.messages, ref, resultRef);
    if (!resultRef) {
      const message = `${nameOf(call)} was left without a result when its response or turn was aborted`;
      yield { ...place, message, remedy: { kind: 'answer-call', call: ref, callId, name } };
    } else if (prompt) {
      yield {
        ...place,
        message: `${nameOf(call)} gets its result only after another message`,
        related: [{ ref: prompt.ref, message: 'The message in between' }],
        remedy: { kind: 'move-result', result: resultRef, call: ref },
      };
    }
  }
}

/** The client leaves an aborted response out of the history, but not the results of its calls. */
export function* resultsOfAbortedCalls(history: History, refusal: Wording): Iterable<Breach> {
  for (const call of suspectsOf(history, refusal)) {
    if (!call.resultRef || !call.round || call.round.status === 'completed') continue;
    yield {
      ref: tokenOf(call),
      event: call,
      message: `${nameOf(call)} has a result, but its response was aborted and is not sent again`,
      remedy: { kind: 'drop', what: 'the result of the aborted call', targets: [call.resultRef] },
    };
  }
}

/** A response that was stopped while the model reasoned. pi keeps the item, with its id, in place of a signature. */
export function* abortedReasoning({ messages }: History, refusal: Wording): Iterable<Breach> {
  for (const response of responsesIn(messages)) {
    const last = response.at(-1)?.parts.at(-1);
    if (last?.kind !== 'thinking' && last?.kind !== 'other') continue;
    const id = Node.from(last.ref).first('thinkingSignature', 'id');
    if (!names(refusal, /\brs_\w+/.exec(id.string ?? '')?.[0])) continue;
    yield {
      ref: id.ref(),
      message: 'This reasoning is the last item of its response, with no message or call after it',
      remedy: { kind: 'drop', what: 'the reasoning', targets: [last.ref] },
    };
  }
}
