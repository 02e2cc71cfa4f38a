import { oneLine } from '../display/text';
import { Node } from '../source/node';
import { type Breach, droppingAll, needsRequestOrRefusal, type Wording } from './demands/demand';
import type { History } from './demands/history';
import { partsIn, responsesIn } from './demands/messages';
import { isForeign } from './demands/providers';
import { names } from './demands/wording';
import type { Rule } from './rule';

export function foreignThinking({ messages }: History): Breach[] {
  const foreign = messages.filter(
    (message) => isForeign(message.model) && message.parts.some(({ kind }) => kind === 'thinking'),
  );
  const message = `This thinking block was written by ${oneLine(foreign[0]?.model ?? '', 60)}, and lacks Claude's signature`;
  return droppingAll(partsIn(foreign, 'thinking'), message, "the other model's thinking");
}

/**
 * Signatures that look sound can't be checked here, so the refusal's own path must lead to one. The others were made
 * the same way, and would be refused one by one.
 */
export function staleThinking({ messages }: History, { text }: Wording): Breach[] {
  const blocks = partsIn(messages, 'thinking');
  if (blocks.some(({ isSigned }) => !isSigned) || messages.some(({ model }) => isForeign(model))) return [];
  const [, turn, index] = /messages\.(\d+)\.content\.(\d+)/.exec(text) ?? [];
  const named = responsesIn(messages)[(Number(turn) - 1) / 2]?.flatMap(({ parts }) => parts)[Number(index)];
  if (named?.kind !== 'thinking') return [];
  const others = blocks.filter((block) => block !== named);
  return droppingAll([named, ...others], 'The signature of this thinking block is no longer accepted', 'the thinking');
}

export function changedThinking({ messages }: History): Breach[] {
  const blocks = partsIn(responsesIn(messages).at(-1) ?? [], 'thinking');
  return droppingAll(
    blocks,
    'The thinking of the last response is not sent back as it came',
    'the thinking of that response',
  );
}

/** OpenAI quotes only the two ends of what it can't verify: "gAAA...GDc=". */
function isQuoted({ text }: Wording, value: string | undefined): boolean {
  const [, head, tail] = /([\w=+/-]{1,40})\.{3,4}([\w=+/-]{1,40}) could not/.exec(text) ?? [];
  return Boolean(head && tail && value?.startsWith(head) && value.endsWith(tail));
}

/** The other items of the same model and type go too, as they would be refused one by one. */
export function unverifiedItems({ messages }: History, refusal: Wording): Breach[] {
  const items = messages
    .filter(({ parts }) => parts[0]?.kind === 'other')
    .map(({ ref, model }) => {
      const item = Node.from(ref);
      const [id, sealed, type] = [item.at('id').string, item.at('encrypted_content').string, item.at('type')];
      const isNamed = names(refusal, id) || isQuoted(refusal, id) || isQuoted(refusal, sealed);
      return { ref, token: type.ref(), isNamed, type: type.string, kind: [model, type.string, Boolean(sealed)].join() };
    });
  const named = items.find(({ isNamed }) => isNamed);
  if (!named) return [];
  const fault = refusal.text.includes('not found')
    ? 'is not stored by the provider'
    : 'was encrypted for another account or provider';
  // A compaction stands for all that came before it, so dropping it would lose the session.
  if (named.type !== 'reasoning') return [{ ref: named.token, message: `This item ${fault}` }];
  const alike = items.filter((item) => item !== named && item.kind === named.kind);
  return droppingAll([named, ...alike], `This reasoning item ${fault}`, 'the reasoning that was refused');
}

export const refusedReasoning: Rule = {
  id: 'refused-reasoning',
  severity: 'error',
  label: 'Replayed reasoning can be verified',
  help: {
    meaning:
      'The provider refused reasoning in the history: another model wrote it, it was changed, or it can no longer be decrypted or found.',
    cause: 'The model, the account or the gateway changed during the session.',
    fix: 'Switch back to the model that wrote the reasoning. In a harness, replay reasoning unchanged, and only to its maker.',
    repair: 'A repair drops that reasoning and keeps the rest.',
  },
  cannotJudge: needsRequestOrRefusal,
};
