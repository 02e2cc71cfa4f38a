// Tells a file's records apart: chunks, whole responses, request bodies and bare messages, in any mixture.
import { z } from 'zod';
import { oneLine } from '../../display/text';
import { Builder } from '../../model/builder';
import { documentOf, type JsonDocument } from '../../source/document';
import { STREAM_DONE } from '../../source/lines';
import { isObject, type Node, valueAt } from '../../source/node';
import type { Format, RecordReader } from '../format';
import { validateOrShow } from '../shared/validate';
import { ChatHistory } from './history';
import { ChatResponse } from './response';
import { ChatStream } from './stream';

const chunkSchema = z.object({ choices: z.custom(Array.isArray, 'a list').nullish() });

function isWhole(choice: unknown): boolean {
  return isObject(valueAt(choice, 'message')) && !isObject(valueAt(choice, 'delta'));
}

class ChatReader implements RecordReader {
  private stream: ChatStream;
  private history: ChatHistory | null = null;
  private requests = 0;

  constructor(
    private builder: Builder,
    private readonly isPlain: boolean,
  ) {
    this.stream = new ChatStream(builder);
  }

  record(node: Node): void {
    const { builder, stream } = this;
    const { value } = node;
    if (value === STREAM_DONE) stream.done(node);
    else if (value === undefined) stream.noteLoss();
    else if (!isObject(value)) builder.note(node, 'Unknown record');
    else if (Array.isArray(value.messages) || isWhole(valueAt(value, 'choices', 0))) {
      if (value.messages) builder.note(node, 'Request body');
      Array.from(this.document(documentOf(node)));
    } else if ('role' in value || (this.history && ('content' in value || 'tool_calls' in value))) {
      (this.history ??= new ChatHistory(builder, undefined, this.isPlain)).read(node);
    } else if ('choices' in value || value.error || (builder.current && isObject(value.usage))) {
      if (validateOrShow(builder, node, chunkSchema, 'chunk')) stream.read(node);
      else stream.noteLoss();
    } else builder.note(node, oneLine(node.at('type').string ?? node.at('object').string ?? 'Unknown record', 60));
  }

  *document(document: JsonDocument): Iterable<void> {
    if (document.count('messages') !== null) yield* this.readRequest(document);
    if (document.count('choices') === null) return;
    const [first] = document.items('choices');
    new ChatResponse(
      this.builder,
      document.ref,
      first?.at('delta').exists && !first.at('message').exists ? 'stream' : 'response',
    ).read(document);
  }

  /** Each request is a conversation of its own, whose ids have nothing to do with those of the one before. */
  private *readRequest(request: JsonDocument): Iterable<void> {
    if (this.requests++ > 0) {
      this.builder.pairing.abandon('unknown');
      this.builder = new Builder(this.builder.trace, this.builder.thread);
      this.builder.marker(request.ref, 'info', `Request ${this.requests}`);
    }
    const { builder } = this;
    this.stream = new ChatStream(builder);
    this.history = new ChatHistory(builder, request.get('model').string, this.isPlain);
    const system = request.get('system');
    if (system.exists) builder.marker(system, 'system', 'System prompt', system);
    for (const message of request.items('messages')) {
      this.history.read(message);
      yield;
    }
  }
}

export function chatReaders(isPlain: boolean): Pick<Format, 'readDocument' | 'readRecords'> {
  return {
    readDocument: (document, { builder }) => new ChatReader(builder, isPlain).document(document),
    readRecords: ({ builder }) => new ChatReader(builder, isPlain),
  };
}
