import * as z from 'zod';
import { oneLine } from '../../../display/text';
import type { Builder } from '../../../model/builder';
import type { JsonDocument } from '../../../source/document';
import { STREAM_DONE } from '../../../source/sse';
import { isObject, type Node, valueAt } from '../../../source/node';
import { validateOrShow } from '../../shared/validate';
import type { Conversation, RecordKind } from '../dialect';
import { ChatHistory } from './history';
import { ChatResponse } from './response';
import { ChatStream } from './stream';

const chunkSchema = z.object({ choices: z.custom(Array.isArray, 'a list').nullish() });

function isWhole(choice: unknown, kind: unknown): boolean {
  const delta = valueAt(choice, 'delta');
  // Some providers put both in a chunk, and an empty delta in a whole response.
  return isObject(valueAt(choice, 'message')) && (!isObject(delta) || (kind === 'chat.completion' && !delta.content));
}

export class ChatConversation implements Conversation {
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
    let position = 0;
    for (const message of request.items('messages')) {
      if (position++ >= repeated) this.history.read(message);
      yield;
    }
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
    } else builder.note(event, oneLine(event.at('type').string ?? event.at('object').string ?? 'Unknown record', 60));
  }
}
