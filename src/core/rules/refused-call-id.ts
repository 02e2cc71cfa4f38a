import { quote } from '../display/text';
import { NEW_CALL_ID_LENGTH } from '../model/remedy';
import { type Breach, needsRequestOrRefusal, type Wording } from './demands/demand';
import type { History } from './demands/history';
import { partsIn } from './demands/messages';
import type { Rule } from './rule';

const MAX_IN_MISTRAL = 9;
const MAX_IN_CHAT = 40;
const MAX_IN_RESPONSES = 64;

/** `faultOf` words what is wrong with an id, if anything is. A fix is offered only if its new id is within `limit`. */
function refusedIds({ messages }: History, faultOf: (id: string) => string | false, limit = Infinity): Breach[] {
  return partsIn(messages, 'call').flatMap(({ ref, id, idToken }) => {
    const fault = id && faultOf(id);
    if (!fault) return [];
    return {
      ref: idToken,
      message: `The call id ${quote(id)} ${fault}`,
      remedy: limit < NEW_CALL_ID_LENGTH ? undefined : { kind: 'rename-call', call: ref, callId: id },
    };
  });
}

export function foreignCallIds(history: History): Breach[] {
  // Bedrock's own API also takes dots and colons.
  const allowed = history.request?.api === 'bedrock' ? /^[\w.:-]+$/ : /^[\w-]+$/;
  return refusedIds(history, (id) => !allowed.test(id) && 'has characters other than letters, digits, "_" and "-"');
}

export function longCallIds(history: History, refusal: Wording): Breach[] {
  const stated = /(?:maximum length|or equal to) (\d+)/.exec(refusal.text)?.[1];
  const isChat = history.request?.api === 'chat' || refusal.text.includes('messages[');
  const limit = Number(stated ?? (isChat ? MAX_IN_CHAT : MAX_IN_RESPONSES));
  return refusedIds(
    history,
    ({ length }) => length > limit && `has ${length} characters, above the limit of ${limit}`,
    limit,
  );
}

export function mistralCallIds(history: History, refusal: Wording): Breach[] {
  const isNamed = (id: string): boolean => refusal.text.includes(`was ${id} but`);
  return refusedIds(history, (id) => isNamed(id) && 'is not nine letters or digits', MAX_IN_MISTRAL);
}

export const refusedCallId: Rule = {
  id: 'refused-call-id',
  severity: 'error',
  label: 'Call ids suit the provider',
  help: {
    meaning: "A call's id has characters that Claude refuses, is too long for OpenAI, or is not in Mistral's form.",
    cause: "The session began with another provider's model, which makes ids in its own way.",
    fix: 'Switch back to the model that made the call. In a harness, rewrite the ids of calls and results when the provider changes.',
    repair: 'A repair gives the call a new id.',
  },
  cannotJudge: needsRequestOrRefusal,
};
