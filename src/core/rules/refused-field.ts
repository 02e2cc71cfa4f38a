import { oneLine, quote } from '../display/text';
import { Node } from '../source/node';
import { constraintIn } from './demands/constraints';
import { type Breach, droppingAll, needsRequestOrRefusal, type Wording } from './demands/demand';
import type { History } from './demands/history';
import { allParts, partsIn } from './demands/messages';
import type { Rule } from './rule';
import { holderOf } from './support/holder';

const OPENAI_PATH = /(?:input|messages)\[(\d+)\]((?:\.\w+|\[\d+\])+)/;
const ANTHROPIC_PATH = /\.(\w+)\.(\w+): (?:Extra|Input|String|Field)/;
/** These have demands of their own. */
const JUDGED_ELSEWHERE = /^(?:name|call_id|tool_call_id|tool_use_id)$|^tool_(?:use|calls)\.id$|\.(?:name|signature)$/;
/** The kinds of item that need a member. */
const REQUIRED_OF = new Map([
  ['summary', /^reasoning$/],
  ['encrypted_content', /^(?:reasoning|compaction)/],
  ['arguments', /^function_call$/],
  ['output', /_call_output$/],
]);

interface Named {
  name: string;
  fields: Node[];
}

/** A refusal's index counts what the client sent, which a log does not show, so its wording must tell the items apart. */
function itemsMeantBy(text: string, { messages, request }: History, index: string, key: string): Node[] {
  const typeOf = ({ ref }: History['messages'][number]): string => Node.from(ref).at('type').string ?? '';
  const meant = messages.filter((message) => {
    if (text.includes('Missing required'))
      return request ? message.ref.path.key === Number(index) : REQUIRED_OF.get(key)?.test(typeOf(message));
    // Only a reasoning item must have no content.
    if (text.includes('maximum length 0')) return typeOf(message) === 'reasoning';
    if (!text.includes('Supported values')) return true;
    // An agent that stores messages in its own shape translates their values before it sends them.
    const isSentAsStored = request !== null || typeOf(message) !== '';
    const isAboutModel = /Supported values are:? output_text/.test(text);
    return isSentAsStored && (key !== 'content' || isAboutModel === (message.role === 'assistant'));
  });
  return meant.map(({ ref }) => Node.from(ref));
}

function fieldsOfItems(text: string, history: History): Named {
  // Without a path, an unsupported value is the type of a block.
  const [, index = '', path = '.content[0]'] = OPENAI_PATH.exec(text) ?? [];
  const steps = (path.endsWith(']') ? `${path}.type` : path).match(/\w+\]?/g) ?? [];
  const keys = steps.filter((step) => !step.endsWith(']'));
  const fields = steps.reduce(
    (nodes, step) => nodes.flatMap((node) => (step.endsWith(']') ? node.items() : node.at(step))),
    itemsMeantBy(text, history, index, keys[0] ?? ''),
  );
  return { name: keys.join('.'), fields };
}

function fieldsNamedBy(text: string, history: History): Named {
  const [, type, member = ''] = ANTHROPIC_PATH.exec(text) ?? [];
  if (!type) return fieldsOfItems(text, history);
  const blocks = allParts(history.messages).map(({ ref }) => Node.from(ref));
  const fields = blocks.filter((block) => block.at('type').value === type).map((block) => block.at(member));
  return { name: `${type}.${member}`, fields };
}

/** A refusal that spells out a field and what it must be is a demand by itself. */
export function refusedFields(history: History, { text }: Wording): Breach[] {
  const constraint = constraintIn(text);
  if (!constraint) return [];
  const { name, fields } = fieldsNamedBy(text, history);
  const broken = fields.filter(({ value }) => constraint.isBroken(value)).map((field) => field.ref());
  if (JUDGED_ELSEWHERE.test(name)) return [];
  const field = `the field "${oneLine(name, 60)}"`;
  const places = broken.map((ref) => ({ ref, token: ref }));
  const [breach] = droppingAll(places, `In this record, ${field} ${constraint.fault}`, field);
  if (!breach) return [];

  const textType = /value: (?:in|out)put_text\. Supported values are:? (\w+_text)/.exec(text)?.[1];
  if (textType)
    breach.remedy = { kind: 'set', title: `Declare the text as ${textType}`, targets: broken, value: textType };
  else if (name.endsWith('.image_url')) {
    breach.remedy = {
      kind: 'replace-images',
      images: broken.map(holderOf),
      reason: 'the provider refused its address',
    };
  } else if (!constraint.isOptional && (name !== 'id' || text.includes('Missing'))) breach.remedy = undefined;
  return [breach];
}

export function unknownBlocks({ messages }: History, { text }: Wording): Breach[] {
  const tag = /Input tag (\S+) found/.exec(text)?.[1] ?? '';
  const holders = text.includes('tool_result.content') ? partsIn(messages, 'result') : messages;
  const blocks = holders
    .flatMap(({ parts }) => parts)
    .map(({ ref }) => ({ ref, type: Node.from(ref).at('type') }))
    .filter(({ type }) => type.value === tag)
    .map(({ ref, type }) => ({ ref, token: type.ref() }));
  return droppingAll(blocks, `A block of the type ${quote(tag)} is not allowed here`, 'the block');
}

/** Claude Code sends the id of the last response in its log, even if that is a notice of its own. */
export function syntheticResponseId({ events }: History): Breach[] {
  const responses = events
    .map(({ ref: { file, start, end } }) => Node.from(file.refTo(start, end)).at('message'))
    .filter((message) => message.at('role').value === 'assistant')
    .filter((message) => !message.at('content', 0, 'text').string?.includes('previous_message_id'));
  const notice = responses[responses.findLastIndex((message) => message.at('model').value !== '<synthetic>') + 1];
  const message = "The client wrote this message itself, and sends its id as that of the provider's last response";
  return notice ? [{ ref: notice.at('id').ref(), message }] : [];
}

export const refusedField: Rule = {
  id: 'refused-field',
  severity: 'error',
  label: 'No field of the history is refused',
  help: {
    meaning:
      'A refusal names a field and what it must be, and this record breaks that: an id of the wrong kind, a value that is too long or not allowed, a field that is missing, a field or a block that the provider does not know.',
    cause: 'Another provider, a gateway or another version of the client wrote the record.',
    fix: 'Rewind to before the record. In a harness, send only the fields that the provider defines.',
    repair: 'A repair corrects the field, or leaves it out.',
  },
  cannotJudge: needsRequestOrRefusal,
};
