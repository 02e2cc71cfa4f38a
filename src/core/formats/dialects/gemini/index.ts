import type { Builder } from '../../../model/builder';
import { documentOf, type JsonDocument } from '../../../source/document';
import { isObject, type Node, valueAt } from '../../../source/node';
import type { Conversation, Dialect, RecordKind } from '../dialect';
import { Dialogue } from '../dialogue';
import { member, Parts, readUsage } from './parts';

const PART_KEY = /^(?:text|function_?(?:call|response)|inline_?data|file_?data)$/i;
const RESPONSE_KEY = /^(?:candidates|usage_?metadata|prompt_?feedback)$/i;

/** Other frameworks have `parts` too, but give each a type. */
function isContent(value: unknown): boolean {
  const parts = valueAt(value, 'parts');
  const part: unknown = Array.isArray(parts) ? parts[0] : parts;
  return isObject(part) && !('type' in part || 'kind' in part) && Object.keys(part).some((key) => PART_KEY.test(key));
}

function isResponse(value: unknown): boolean {
  if (!isObject(value)) return false;
  const first = valueAt(value.candidates, 0);
  const stop =
    valueAt(first, 'finishReason') ?? valueAt(first, 'finish_reason') ?? valueAt(value.promptFeedback, 'blockReason');
  return isContent(valueAt(first, 'content')) || (typeof stop === 'string' && /^[A-Z_]+$/.test(stop));
}

function recognise(value: unknown): boolean {
  if (Array.isArray(value))
    return value.some(isResponse) || value.some((one) => valueAt(one, 'role') === 'model' && isContent(one));
  const contents = valueAt(value, 'contents');
  return isResponse(value) || (Array.isArray(contents) && contents.some(isContent));
}

class GeminiConversation implements Conversation {
  private readonly dialogue: Dialogue;
  private readonly parts: Parts;
  /** The latest response's id, while no message has come since. */
  private last: { id: string | undefined } | null = null;

  constructor(private readonly builder: Builder) {
    this.dialogue = new Dialogue(builder);
    this.parts = new Parts(this.dialogue);
  }

  kindOf(record: Node): RecordKind {
    return Array.isArray(record.at('contents').value) ? 'body' : record.at('parts').exists ? 'message' : 'event';
  }

  request(request: JsonDocument, repeated: number): Iterable<void> {
    this.dialogue.model = request.get('model').string?.replace(/^models\//, '');
    const stated = member(request, 'systemInstruction');
    const system = stated.exists ? stated : member(request.get('config'), 'systemInstruction');
    const text = system.at('parts').exists ? system.at('parts') : system;
    return this.dialogue.request(request.items('contents'), repeated, text, (message) => this.message(message));
  }

  message(message: Node): void {
    const role = message.at('role').value;
    this.last = null;
    this.dialogue.message(message, role === 'model');
    if (role === 'system') this.builder.marker(message, 'system', 'System prompt', message.at('parts'));
    else this.parts.read(message, role === 'model' ? 'Assistant' : null);
  }

  *response(response: JsonDocument): Iterable<void> {
    this.read(response, false);
    yield;
  }

  /** A stream repeats the response's shape, with no event for its start or end. */
  event(event: Node): void {
    const error = event.at('error');
    if (isObject(error.value)) this.dialogue.fail(event, error.at('message'), error.at('status').string);
    else if (Object.keys(event.value ?? {}).some((key) => RESPONSE_KEY.test(key))) this.read(documentOf(event), true);
    else if (event.exists) this.builder.unknown(event, 'Record');
  }

  endStream(): void {
    this.dialogue.endStream();
  }

  endHistory(): void {
    this.dialogue.endUserTurn();
  }

  private read(chunk: JsonDocument, streamed: boolean): void {
    const { builder, dialogue } = this;
    const candidates = [...chunk.items('candidates')];
    const id = member(chunk, 'responseId').string;
    const metadata = member(chunk, 'usageMetadata');
    const blocked = member(member(chunk, 'promptFeedback'), 'blockReason');
    const isOpen = dialogue.streaming !== null || (candidates.length === 0 && !blocked.exists);
    const goesOn = this.last && (id && this.last.id ? id === this.last.id : isOpen);
    const round =
      (goesOn && builder.current) || dialogue.response(chunk.ref, member(chunk, 'modelVersion').string, streamed);
    if (goesOn) round.alsoAt(chunk.ref);
    this.last = { id };
    for (const candidate of candidates) {
      const index = candidate.at('index').number;
      this.parts.read(candidate.at('content'), index ? `Candidate ${index + 1}` : 'Assistant');
    }
    builder.setUsage(round, readUsage(builder, metadata));
    const ended = candidates.filter((candidate) => member(candidate, 'finishReason').exists);
    for (const candidate of ended) dialogue.stop(member(candidate, 'finishReason'), member(candidate, 'finishMessage'));
    if (blocked.exists)
      dialogue.fail(blocked, member(member(chunk, 'promptFeedback'), 'blockReasonMessage'), blocked.string);
    else if (!streamed && ended.length === 0) dialogue.stop(blocked);
  }
}

/** The `generateContent` API of Gemini and Vertex AI. */
export const geminiDialect: Dialect = {
  traits: { cacheAccounting: 'included' },
  api: 'gemini',
  historyKey: 'contents',
  recognise,
  holdsRequest: (body) => body.count('contents') !== null,
  holdsResponse: (body) => body.keys.some((key) => RESPONSE_KEY.test(key)),
  isFromModel: (message) => message.at('role').value === 'model',
  open: (builder) => new GeminiConversation(builder),
};
