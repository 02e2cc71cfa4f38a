// A provider's payloads with nothing around them: one body, a stream, a list of messages, or a log that mixes them.
import { Builder } from '../../model/builder';
import { documentOf, type JsonDocument } from '../../source/document';
import type { Node } from '../../source/node';
import type { Conversation, Dialect } from '../dialects/dialect';
import type { Format } from '../format';
import { digestOf } from '../shared/digest';
import { wholeRecord } from '../shared/nodes';

/** Shows what each request adds to the one before it, whose calls would otherwise be counted again. */
export class PayloadLog {
  private conversation: Conversation;
  private lastRequest: { messages: number; digest: string; rounds: number } | null = null;

  constructor(
    private builder: Builder,
    private readonly dialect: Dialect,
  ) {
    this.conversation = dialect.open(builder);
  }

  record(record: Node): void {
    const kind = this.conversation.kindOf(record);
    if (kind !== 'body') return this.conversation[kind](record);
    const body = documentOf(record);
    if (this.dialect.holdsRequest(body)) this.request(record, body);
    if (this.dialect.holdsResponse(body)) Array.from(this.conversation.response(body));
  }

  end(): void {
    this.conversation.endHistory?.();
  }

  private request(record: Node, request: JsonDocument): void {
    const messages = [...request.items(this.dialect.historyKey)];
    this.conversation.endStream?.();
    const repeated = this.repeatedIn(messages);
    if (this.lastRequest && repeated === 0 && !this.dialect.continuesStored?.(request)) this.startAnother(record);
    this.builder.note(record, 'Request body');
    Array.from(this.conversation.request(request, repeated));
    const { rounds } = this.builder.thread.tally;
    this.lastRequest = { messages: messages.length, digest: this.digest(messages), rounds };
  }

  private startAnother(request: Node): void {
    this.builder.turn.resultsNotRecorded();
    this.builder = new Builder(this.builder.trace, this.builder.thread);
    this.builder.marker(request, 'info', 'Another conversation');
    this.conversation = this.dialect.open(this.builder);
  }

  /** How many leading messages are shown already, in the last request or in the response to it. */
  private repeatedIn(messages: readonly Node[]): number {
    const last = this.lastRequest;
    if (!last?.messages || messages.length < last.messages) return 0;
    if (this.digest(messages.slice(0, last.messages)) !== last.digest) return 0;
    if (this.builder.thread.tally.rounds === last.rounds) return last.messages;
    const firstNew = messages.findIndex((item, index) => index >= last.messages && !this.dialect.isFromModel(item));
    return firstNew < 0 ? messages.length : firstNew;
  }

  private digest(messages: readonly Node[]): string {
    return this.dialect.digest?.(messages) ?? digestOf(messages.map(({ value }) => value));
  }
}

function* readBody(body: JsonDocument, builder: Builder, dialect: Dialect): Iterable<void> {
  const [isRequest, isResponse] = [dialect.holdsRequest(body), dialect.holdsResponse(body)];
  if (isRequest || isResponse) {
    const conversation = dialect.open(builder);
    if (isRequest) yield* conversation.request(body, 0);
    if (isResponse) yield* conversation.response(body);
  } else {
    new PayloadLog(builder, dialect).record(wholeRecord(body));
  }
}

/** The reading half of the format that holds this dialect's payloads. */
export function payloadsOf(dialect: Dialect): Pick<Format, 'traits' | 'readDocument' | 'readRecords'> {
  return {
    traits: dialect.traits,
    readDocument: (document, { builder }) => readBody(document, builder, dialect),
    readRecords({ builder, head }) {
      const log = new PayloadLog(builder, dialect);
      const record = (node: Node): void => log.record(node);
      // In a log, the results that the last turn lacks may be on lines yet to be written.
      return head.layout === 'array' ? { record, finish: () => log.end() } : { record };
    },
  };
}
