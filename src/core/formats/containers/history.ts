// What a container must know of a list of messages, whatever its dialect.
import { oneLine } from '../../display/text';
import { maskKeys } from '../../secrets/masking';
import { type JsonDocument, ParsedDocument } from '../../source/document';
import { isObject, type Node, valueAt } from '../../source/node';
import type { Dialect } from '../dialects/dialect';

const ROLES = new Set<unknown>(['system', 'developer', 'user', 'assistant', 'tool', 'function']);
const TEXT_KEYS = ['content', 'parts', 'text', 'value'];
const SAMPLE_SIZE = 8;
/** Far enough past the end of a label to hold all of a key that the label would cut. */
const MASKED_CHARS = 600;

function isMessage(value: unknown): boolean {
  if (!isObject(value) || !ROLES.has(value.role)) return false;
  const { content, tool_calls: calls, function_call: call } = value;
  return typeof content === 'string' || Array.isArray(content) || Array.isArray(calls) || isObject(call);
}

/** Most of the first few decide, so that one damaged message doesn't. */
export function isMessageList(list: unknown): list is unknown[] {
  if (!Array.isArray(list)) return false;
  const sample = list.slice(0, SAMPLE_SIZE);
  return sample.length > 0 && sample.filter(isMessage).length * 2 >= sample.length;
}

/** `holder` as a request, although it keeps its history under another name. */
export class RenamedRequest extends ParsedDocument {
  constructor(
    holder: Node,
    private readonly list: Node,
    private readonly dialect: Dialect,
  ) {
    super(holder);
  }

  override get(key: string): Node {
    return key === this.dialect.historyKey ? this.list : super.get(key);
  }
}

export function firstPromptOf(messages: readonly Node[], dialect: Dialect): Node | undefined {
  const isInstruction = (message: Node): boolean =>
    /^(?:system|developer)$/.test(message.first('role', 'from').string ?? '');
  return messages.find((message) => !isInstruction(message) && !dialect.isFromModel(message));
}

function textsIn(value: unknown, texts: string[] = [], depth = 4): string[] {
  if (typeof value === 'string') texts.push(value);
  else if (value && depth > 0)
    for (const member of Array.isArray(value) ? value : TEXT_KEYS.map((key) => valueAt(value, key)))
      textsIn(member, texts, depth - 1);
  return texts;
}

/** The opening of a request's first prompt, past any context that a client put before it in tags. */
export function labelOf(request: JsonDocument, dialect: Dialect): string {
  const prompt = firstPromptOf([...request.items(dialect.historyKey)], dialect);
  const texts = textsIn((prompt ?? request.get(dialect.historyKey)).value);
  const text = texts.find((each) => /^\s*[^<\s]/.test(each)) ?? texts[0] ?? '';
  // A copy, since a slice would keep the whole prompt in memory.
  return structuredClone(oneLine(maskKeys(text.trimStart().slice(0, MASKED_CHARS)), 100)) || 'No prompt';
}
