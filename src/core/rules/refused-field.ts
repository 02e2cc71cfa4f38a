import { oneLine, quote } from '../display/text';
import { isObject, Node } from '../source/node';
import { type Breach, droppingAll, needsRequestOrRefusal, type Wording } from './demands/demand';
import type { History } from './demands/history';
import type { Message } from './demands/messages';
import type { Rule } from './rule';

/** The path in a refusal, past the indexes, which count what the client sent and not what a log holds. */
const OPENAI_PATH = /(?:input|messages)\[\d+\]\.(\w+)(?:\[\d+\]\.(\w+))?(?=[:.,]|\s|$)/;
const ANTHROPIC_PATH = /\.(\w+)\.(\w+): (?:Extra|Input|String)/;
/** These have demands of their own. */
const JUDGED_ELSEWHERE = /^(?:name|call_id|tool_call_id|tool_use_id)$|^tool_(?:use|calls)\.id$/;

interface Constraint {
  fault: string;
  isBroken: (value: unknown) => boolean;
  /** The provider does without the field. */
  isOptional?: boolean;
}

function constraintIn(text: string): Constraint | undefined {
  const [, value, prefix] = /\.id: (\S+)\. Expected an ID that (?:begins with (\w+)|contains)/.exec(text) ?? [];
  const limit = Number(/maximum length (\d+)/.exec(text)?.[1]);
  const start = /String should match pattern \^(\w+_)/.exec(text)?.[1];
  if (value) {
    const fault = prefix ? `does not begin with ${quote(prefix)}` : 'has characters that an id may not';
    return { fault, isBroken: (id) => id === value, isOptional: true };
  }
  if (start)
    return {
      fault: `does not begin with ${quote(start)}`,
      isBroken: (id) => typeof id === 'string' && !id.startsWith(start),
    };
  if (/(?:string|array) too long/.test(text)) {
    const isOfKind = (one: unknown): one is string | unknown[] =>
      text.includes('array too') ? Array.isArray(one) : typeof one === 'string';
    const fault = limit === 0 ? 'is not empty' : `is longer than the limit of ${limit}`;
    return { fault, isBroken: (one) => isOfKind(one) && one.length > limit, isOptional: limit === 0 };
  }
  if (text.includes('empty string')) return { fault: 'is empty', isBroken: (one) => one === '' };
  if (text.includes('empty array'))
    return { fault: 'is an empty list', isBroken: (one) => Array.isArray(one) && one.length === 0, isOptional: true };
  if (/Unknown parameter|Extra inputs/.test(text))
    return { fault: 'is not known to the provider', isBroken: () => true, isOptional: true };
  if (/valid dict|be an object/.test(text)) return { fault: 'is not an object', isBroken: (one) => !isObject(one) };
  if (text.includes('Expected a valid URL'))
    return { fault: 'is not a URL', isBroken: (url) => typeof url === 'string' && !/^(?:https?|data):/.test(url) };
  return undefined;
}

/** The fields that the refusal's path can mean. */
function fieldsNamedBy(text: string, messages: readonly Message[]): { name: string; fields: Node[] } {
  const [, type, member = ''] = ANTHROPIC_PATH.exec(text) ?? [];
  if (type) {
    const parts = messages
      .flatMap(({ parts }) => parts)
      .flatMap((part) => (part.kind === 'result' ? [part, ...part.parts] : part));
    const blocks = parts.map(({ ref }) => Node.from(ref)).filter((block) => block.at('type').value === type);
    return { name: `${type}.${member}`, fields: blocks.map((block) => block.at(member)) };
  }
  const [, key = '', inner] = OPENAI_PATH.exec(text) ?? [];
  // Only a reasoning item must have no content.
  const isMeant = (item: Node): boolean => !/maximum length 0/.test(text) || item.at('type').value === 'reasoning';
  const fields = messages
    .map(({ ref }) => Node.from(ref))
    .filter(isMeant)
    .map((item) => item.at(key));
  if (!inner) return { name: key, fields };
  return { name: `${key}.${inner}`, fields: fields.flatMap((list) => list.items().map((item) => item.at(inner))) };
}

/** A refusal that spells out a field and what it must be is a demand by itself. */
export function refusedFields({ messages }: History, refusal: Wording | null): Breach[] {
  const text = refusal?.text ?? '';
  const constraint = constraintIn(text);
  const { name, fields } = constraint ? fieldsNamedBy(text, messages) : { name: '', fields: [] };
  if (!constraint || JUDGED_ELSEWHERE.test(name)) return [];
  const broken = fields
    .filter(({ value }) => value !== undefined && constraint.isBroken(value))
    .map((field) => ({ ref: field.ref(), token: field.ref() }));
  const field = `the field "${oneLine(name, 60)}"`;
  const breaches = droppingAll(broken, `In this record, ${field} ${constraint.fault}`, field);
  if (name.endsWith('.image_url')) {
    return breaches.map((breach) => {
      const image = { ...breach.ref, path: breach.ref.path.parent ?? breach.ref.path };
      return { ...breach, remedy: { kind: 'replace-image', image, reason: 'the provider refused its address' } };
    });
  }
  return constraint.isOptional || name === 'id'
    ? breaches
    : breaches.map((breach) => ({ ...breach, remedy: undefined }));
}

export const refusedField: Rule = {
  id: 'refused-field',
  severity: 'error',
  label: 'No field of the history is refused',
  help: {
    meaning:
      'A refusal names a field and what it must be, and this record breaks that: an id of the wrong kind, a value that is too long, a field that the provider does not know.',
    cause: 'Another provider, a gateway or another version of the client wrote the record.',
    fix: 'Repair the trace where the field can be left out, or rewind to before the record. In a harness, send only the fields that the provider defines.',
  },
  cannotJudge: needsRequestOrRefusal,
};
