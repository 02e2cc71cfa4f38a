// Tells a file's records apart: chunks, whole responses, request bodies and bare messages, in any mixture.
import * as z from 'zod';
import { oneLine } from '../../display/text';
import { Builder } from '../../model/builder';
import { documentOf, type JsonDocument } from '../../source/document';
import { STREAM_DONE } from '../../source/lines';
import { isObject, type Node, valueAt } from '../../source/node';
import type { Format, RecordReader } from '../format';
import { RequestLog } from '../shared/request-log';
import { validateOrShow } from '../shared/validate';
import { ChatHistory } from './history';
import { ChatResponse } from './response';
import { ChatStream } from './stream';

const chunkSchema = z.object({ choices: z.custom(Array.isArray, 'a list').nullish() });

function isWhole(choice: unknown, kind: unknown): boolean {
  const delta = valueAt(choice, 'delta');
  // Some providers put both in a chunk, and an empty delta in a whole response.
  return isObject(valueAt(choice, 'message')) && (!isObject(delta) || (kind === 'chat.completion' && !delta.content));
}

class ChatReader implements RecordReader {
  private stream: ChatStream;
  private history: ChatHistory | null = null;
  private readonly requests: RequestLog;

  constructor(
    private builder: Builder,
    private readonly isPlain: boolean,
  ) {
    this.stream = new ChatStream(builder);
    this.requests = new RequestLog(builder.thread, 'messages', (message) => message.at('role').value === 'assistant');
  }

  record(node: Node): void {
    const { builder, stream } = this;
    const { value } = node;
    if (value === STREAM_DONE) stream.done(node);
    else if (value === undefined) stream.noteLoss();
    else if (!isObject(value)) builder.note(node, 'Unknown record');
    else if (
      Array.isArray(value.messages) ||
      (!(stream.isOpen && valueAt(value, 'choices', 0, 'delta')) && isWhole(valueAt(value, 'choices', 0), value.object))
    ) {
      this.readBody(node);
    } else if ('role' in value || (this.history && ('content' in value || 'tool_calls' in value))) {
      (this.history ??= new ChatHistory(builder, undefined, this.isPlain)).read(node);
    } else if ('choices' in value || value.error || (builder.current && isObject(value.usage))) {
      if (validateOrShow(builder, node, chunkSchema, 'chunk')) stream.read(node);
      else stream.noteLoss();
    } else builder.note(node, oneLine(node.at('type').string ?? node.at('object').string ?? 'Unknown record', 60));
  }

  *document(document: JsonDocument): Iterable<void> {
    if (document.count('messages') !== null) yield* this.readRequest(document, 0);
    this.readResponse(document);
  }

  private readBody(node: Node): void {
    const body = documentOf(node);
    if (body.count('messages') !== null) {
      const repeated = this.requests.repeatedIn(body);
      if (repeated === 0 && !this.requests.isEmpty) this.restart(node);
      this.builder.note(node, 'Request body');
      Array.from(this.readRequest(body, repeated));
      this.requests.remember(body);
    }
    this.readResponse(body);
  }

  /** The ids of one conversation have nothing to do with those of the one before. */
  private restart(request: Node): void {
    this.builder.pairing.abandon('unknown');
    this.builder = new Builder(this.builder.trace, this.builder.thread);
    this.builder.marker(request, 'info', 'Another conversation');
  }

  private *readRequest(request: JsonDocument, repeated: number): Iterable<void> {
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

  /** A log that has only its first chunk so far looks like a document too. */
  private readResponse(body: JsonDocument): void {
    if (body.count('choices') === null) return;
    const [first] = body.items('choices');
    new ChatResponse(
      this.builder,
      body.ref,
      isWhole(first?.value, body.get('object').value) ? 'response' : 'stream',
    ).read(body);
  }
}

export function chatReaders(isPlain: boolean): Pick<Format, 'readDocument' | 'readRecords'> {
  return {
    readDocument: (document, { builder }) => new ChatReader(builder, isPlain).document(document),
    readRecords: ({ builder }) => new ChatReader(builder, isPlain),
  };
}
