import * as z from 'zod';
import { oneLine } from '../../../display/text';
import type { Builder } from '../../../model/builder';
import type { JsonDocument } from '../../../source/document';
import { STREAM_DONE } from '../../../source/sse';
import { isObject, type Node, valueAt } from '../../../source/node';
import { validateOrShow } from '../../shared/validate';
import type { Conversation, Dialect, RecordKind } from '../dialect';
import { readNewMessages } from '../new-messages';
import { ChatHistory } from './history';
import { REASONING_FIELDS } from './reasoning';
import { ChatResponse } from './response';
import { ChatStream } from './stream';

const chunkSchema = z.object({ choices: z.custom(Array.isArray, 'a list').nullish() });

function isWhole(choice: unknown, kind: unknown): boolean {
  const delta = valueAt(choice, 'delta');
  // Some providers put both in a chunk, and an empty delta in a whole response.
  return isObject(valueAt(choice, 'message')) && (!isObject(delta) || (kind === 'chat.completion' && !delta.content));
}

class ChatConversation implements Conversation {
  private stream: ChatStream;
  private history: ChatHistory | null = null;

  constructor(
    private readonly builder: Builder,
    private readonly isPlain: boolean,
  ) {
    this.stream = new ChatStream(builder);
  }

  kindOf({ value }: Node): RecordKind {
    if (!isObject(value)) return 'event';
    const choice = valueAt(value.choices, 0);
    const continuesStream = this.stream.isOpen && valueAt(choice, 'delta');
    if (Array.isArray(value.messages) || (!continuesStream && isWhole(choice, value.object))) return 'body';
    return 'role' in value || (this.history && ('content' in value || 'tool_calls' in value)) ? 'message' : 'event';
  }

  *request(request: JsonDocument, repeated: number): Iterable<void> {
    const { builder } = this;
    this.stream = new ChatStream(builder);
    if (repeated === 0 || !this.history) {
      this.history = new ChatHistory(builder, request.get('model').string, this.isPlain);
      const system = request.get('system');
      if (system.exists) builder.marker(system, 'system', 'System prompt', system);
    }
    const { history } = this;
    yield* readNewMessages(request.items('messages'), repeated, (message) => history.read(message));
  }

  /** A log that has only its first chunk so far comes here too. */
  *response(body: JsonDocument): Iterable<void> {
    const [first] = body.items('choices');
    const source = isWhole(first?.value, body.get('object').value) ? 'response' : 'stream';
    new ChatResponse(this.builder, body.ref, source).read(body);
    yield;
  }

  message(message: Node): void {
    (this.history ??= new ChatHistory(this.builder, undefined, this.isPlain)).read(message);
  }

  event(event: Node): void {
    const { builder, stream } = this;
    const { value } = event;
    if (value === STREAM_DONE) stream.done(event);
    else if (value === undefined) stream.noteLoss();
    else if (isObject(value) && ('choices' in value || value.error || (builder.current && isObject(value.usage)))) {
      if (validateOrShow(builder, event, chunkSchema, 'chunk')) stream.read(event);
      else stream.noteLoss();
    } else
      builder.unknown(event, oneLine(event.at('type').string ?? event.at('object').string ?? 'Unknown record', 60));
  }
}

/** A whole response or a chunk. Its `object` may be empty, absent or the provider's own word. */
export function isChatResponse(record: unknown): boolean {
  if (!isObject(record) || !Array.isArray(record.choices)) return false;
  if (typeof record.object === 'string' && record.object.startsWith('chat.completion')) return true;
  return record.choices.some(
    (choice) =>
      isObject(valueAt(choice, 'delta')) ||
      valueAt(choice, 'message', 'role') === 'assistant' ||
      (isObject(valueAt(choice, 'message')) && (valueAt(choice, 'finish_reason') !== undefined || 'usage' in record)),
  );
}

/** In the text of every message of which `hasCallOrReasoning` holds. */
export const TELLING_NAME = /"(?:tool|function|reasoning|thinking)\w*"/;

export function hasCallOrReasoning(message: unknown): boolean {
  if (!isObject(message)) return false;
  const { role, content } = message;
  if (role === 'tool' || role === 'function') return 'tool_call_id' in message || typeof content === 'string';
  if (role !== 'assistant') return false;
  return (
    isObject(message.function_call) ||
    valueAt(message, 'tool_calls', 0) !== undefined ||
    valueAt(message, 'reasoning_details', 0) !== undefined ||
    Array.isArray(valueAt(content, 0, 'thinking')) ||
    REASONING_FIELDS.some((key) => typeof message[key] === 'string' && message[key] !== '')
  );
}

/** The Chat Completions API, as OpenAI and the compatible providers speak it. */
export const chatDialect: Dialect = {
  traits: { cacheAccounting: 'included' },
  api: 'chat',
  historyKey: 'messages',
  recognise(value) {
    const messages = valueAt(value, 'messages') ?? value;
    return isChatResponse(value) || (Array.isArray(messages) && messages.some(hasCallOrReasoning));
  },
  holdsRequest: (body) => body.count('messages') !== null,
  holdsResponse: (body) => body.count('choices') !== null,
  isFromModel: (message) => message.at('role').value === 'assistant',
  open: (builder) => new ChatConversation(builder, false),
};

/** Roles and texts, for an unknown provider. It recognises nothing: a container chooses it when no other fits. */
export const plainChatDialect: Dialect = {
  ...chatDialect,
  traits: { cacheAccounting: 'unknown' },
  recognise: () => false,
  open: (builder) => new ChatConversation(builder, true),
};
