import { oneLine, quote } from '../display/text';
import { type Ref, refAt } from '../source/node';
import { type Breach, needsRequestOrRefusal, NO_REFUSAL, type Wording } from './demands/demand';
import type { History } from './demands/history';
import { isPrompt, type Message } from './demands/messages';
import { names } from './demands/wording';
import type { Rule } from './rule';

/** A local command in between is dropped. A prompt is kept, and the call goes instead. */
function remedyOf(pair: Ref[], between: readonly Message[]): Breach['remedy'] {
  return between.every(({ isCommand }) => isCommand)
    ? { kind: 'drop', what: 'the local command', targets: between.map(({ ref }) => ref) }
    : { kind: 'drop', what: 'the hosted call and its result', targets: pair };
}

/** The results of the client's own tools may come in between: the provider then goes on in its next response. */
export function* brokenHostedCalls({ messages }: History, refusal: Wording): Iterable<Breach> {
  const results = new Map<string | undefined, { ref: Ref; index: number }>();
  for (const [index, { parts }] of messages.entries())
    for (const part of parts) if (part.kind === 'result') results.set(part.id, { ref: part.ref, index });

  for (const [index, { parts, isPaused }] of messages.entries()) {
    for (const call of parts) {
      if (call.kind !== 'call' || !call.isHosted || (refusal.namesAnId && !names(refusal, call.id))) continue;
      const result = results.get(call.id);
      const between = messages.slice(index + 1, result?.index).filter(isPrompt);
      const subject = `hosted ${oneLine(call.name ?? 'tool', 60)} call ${quote(call.id ?? '')}`;
      const [first] = between;
      if (!first || (isPaused && refusal === NO_REFUSAL)) continue;
      yield result
        ? {
            ref: first.isCommand ? refAt(first.ref, 'subtype') : first.content,
            message: `This ${first.isCommand ? 'local command' : 'message'} stands between the ${subject} and its result`,
            related: [{ ref: call.idToken, message: 'The hosted call' }],
            remedy: remedyOf([call.ref, result.ref], between),
          }
        : {
            ref: call.idToken,
            message: `The ${subject} has no result, although the conversation goes on`,
            remedy: { kind: 'drop', what: 'the hosted call', targets: [call.ref] },
          };
    }
  }
}

export const brokenHostedCall: Rule = {
  id: 'broken-hosted-call',
  severity: 'error',
  label: 'A hosted call stays with its result',
  help: {
    meaning:
      'A tool that the provider runs itself has no result although a later turn follows, or a command or prompt stands between the two.',
    cause: 'The response was interrupted during a search, or a slash command was typed while the tool ran.',
    fix: 'Rewind to before the call. In a harness, keep a response in one piece, and drop a hosted call that got no result.',
    repair: 'A repair drops the call, or a local command that splits it from its result.',
  },
  yieldsTo: ['loss'],
  cannotJudge: needsRequestOrRefusal,
};
