// The turns of training data, whose calls and reasoning are in roles, tags or typed values rather than in fields.
import { oneLine } from '../../display/text';
import { AS_JSON } from '../../model/body';
import type { Builder } from '../../model/builder';
import type { Call } from '../../model/events';
import { withArgs } from '../../source/decoders';
import type { JsonDocument } from '../../source/document';
import { isObject, type Node, valueAt } from '../../source/node';
import { AS_TEXT } from '../shared/text-calls';
import type { Conversation, Dialect, RecordKind } from './dialect';
import { readNewMessages } from './new-messages';

const PERSON = /^(?:human|user)$/i;
const MODEL = /^(?:gpt|assistant|model|chatgpt|bot|bard|bing)$/i;
const CALLER = /^(?:function|tool)[_-]call$/i;
const TOOL = /^(?:observation|tool|function|ipython|(?:function|tool)[_-](?:response|result))$/i;
/** A turn that was cut off may lack its last closing tag. */
const MODEL_TAGS = /(?<!`)<(think|tool_call)>([^]*?)(?:<\/\1>|$)/dg;
const RESULT_TAGS = /<tool_response>([^]*?)(?:<\/tool_response>|$)/dg;
/** For a call that is not JSON: Python's spelling of it, or Qwen's XML. */
const CALL_NAME = /["']name["']\s*:\s*["']([\w.-]+)|<function=([\w.-]+)/;

function speakerOf(turn: unknown): string {
  const speaker = valueAt(turn, 'from') ?? valueAt(turn, 'role');
  return typeof speaker === 'string' ? speaker : '';
}

function isOwnTurn(turn: unknown): boolean {
  if (!isObject(turn)) return false;
  const [speaker, { from, value, content }] = [speakerOf(turn), turn];
  if (typeof from === 'string' && typeof value === 'string') return PERSON.test(from) || MODEL.test(from);
  if (typeof content === 'string')
    return CALLER.test(speaker) || (MODEL.test(speaker) && /<tool_call>[^]*<\/tool_call>/.test(content));
  return (
    speaker !== '' && typeof valueAt(content, 0, 'value') === 'string' && valueAt(content, 0, 'type') !== undefined
  );
}

function isOwnList(list: unknown): boolean {
  return (
    Array.isArray(list) &&
    list.some(isOwnTurn) &&
    !list.some((turn) => valueAt(turn, 'tool_calls', 0) ?? valueAt(turn, 'tool_call_id'))
  );
}

function sliceOf(text: Node, [start, end]: readonly [number, number] = [0, 0]): Node {
  return text.via(withArgs(AS_TEXT.between, start, end));
}

/** No turn has an id, so results pair with calls in order, and no pairing is demanded. */
class TaggedTurns implements Conversation {
  private waiting: Call[] = [];
  private isModelsTurn = false;
  private model: string | undefined;

  constructor(private readonly builder: Builder) {}

  kindOf(record: Node): RecordKind {
    return speakerOf(record.value) ? 'message' : record.at('conversations').exists ? 'body' : 'event';
  }

  *request(request: JsonDocument, repeated: number): Iterable<void> {
    const system = request.get('system');
    this.model = request.get('model').string;
    if (system.string && repeated === 0) this.builder.marker(system, 'system', 'System prompt', system);
    yield* readNewMessages(request.items('conversations'), repeated, (turn) => this.message(turn));
  }

  response(): Iterable<void> {
    return [];
  }

  event(record: Node): void {
    if (record.value !== undefined) this.builder.unknown(record, 'Unknown record');
  }

  message(turn: Node): void {
    const { builder } = this;
    const [speaker, words] = [speakerOf(turn.value), turn.first('value', 'content')];
    const isModels = MODEL.test(speaker) || CALLER.test(speaker);
    if (isModels && !this.isModelsTurn) {
      builder.round(turn, { model: this.model });
      this.waiting = [];
    }
    this.isModelsTurn = isModels;
    const texts = words.string === undefined ? words.items().map((part) => part.first('value', 'text')) : [words];
    if (CALLER.test(speaker)) this.readCalls(words);
    else if (isModels && words.string !== undefined) this.readTagged(words);
    else if (isModels) for (const part of words.items()) this.readTyped(part);
    else if (
      TOOL.test(speaker) ||
      (this.waiting.length > 0 && texts[0]?.string?.trimStart().startsWith('<tool_response>'))
    )
      for (const text of texts) this.readResults(text);
    else if (PERSON.test(speaker)) for (const text of texts) builder.user(text, text);
    else if (speaker === 'system') for (const text of texts) builder.marker(text, 'system', 'System prompt', text);
    else builder.missed(turn, builder.marker(turn, 'info', oneLine(speaker, 60) || 'Turn without a speaker', words));
    builder.turn.stated(isModels && this.waiting.length === 0 ? 'completed' : 'unknown');
  }

  /** Only the model's turns are scanned: a system prompt shows the same tags as examples. */
  private readTagged(text: Node): void {
    const { builder } = this;
    let from = 0;
    const sayUpTo = (end: number): void => {
      const said = sliceOf(text, [from, end]);
      if (said.string) builder.text(text, said);
    };
    for (const match of text.string?.matchAll(MODEL_TAGS) ?? []) {
      sayUpTo(match.index);
      from = match.index + match[0].length;
      const inner = sliceOf(text, match.indices?.[2]);
      if (match[1] === 'tool_call') this.readCalls(inner);
      else if (inner.string) builder.recastAsReasoning(builder.text(text, inner), { badge: 'inline' });
    }
    sayUpTo(text.string?.length ?? 0);
  }

  private readTyped(part: Node): void {
    const [type, value] = [part.at('type').value, part.at('value')];
    if (type === 'tool_call') this.readCalls(value);
    else if (type === 'reasoning') this.builder.reasoning(part, value);
    else if (type === 'text') this.readTagged(value);
    else this.builder.unknown(part, 'Unknown part');
  }

  private readCalls(text: Node): void {
    const parsed = text.via(AS_JSON);
    for (const node of Array.isArray(parsed.value) ? parsed.items() : [parsed]) {
      const [, spelled, tagged] = CALL_NAME.exec(node.string ?? '') ?? [];
      const name = oneLine(node.at('name').string ?? spelled ?? tagged ?? '(unnamed)', 100);
      const input = isObject(node.value) ? node.first('arguments', 'parameters', 'args') : node;
      this.waiting.push(this.builder.call(text, { id: null, name, input, expectsResult: false }));
    }
  }

  private readResults(text: Node): void {
    const tagged = Array.from(text.string?.matchAll(RESULT_TAGS) ?? [], ({ indices }) => sliceOf(text, indices?.[1]));
    for (const output of tagged.length > 0 ? tagged : [text]) {
      const call = this.waiting.shift();
      if (call) this.builder.finish(call, text, { status: 'ok', output });
      else this.builder.marker(text, 'notification', 'Output of a tool', output);
    }
  }
}

/** ShareGPT's `from` and `value`, LLaMA-Factory's roles and typed values, and the tags of Hermes. */
export const shareGptDialect: Dialect = {
  traits: { cacheAccounting: 'unknown' },
  historyKey: 'conversations',
  recognise: (value) => isOwnList(valueAt(value, 'conversations') ?? value),
  holdsRequest: (body) => body.count('conversations') !== null,
  holdsResponse: () => false,
  isFromModel: ({ value }) => MODEL.test(speakerOf(value)) || CALLER.test(speakerOf(value)),
  open: (builder) => new TaggedTurns(builder),
};
