import { createHash } from 'node:crypto';
import type { Builder } from '../../model/builder';
import type { JsonDocument } from '../../source/document';
import type { Node } from '../../source/node';
import type { History } from './history';

/** The same for a message that is sent again, although its cache marks move and a string may become a block. */
function fingerprintOf(message: Node): string {
  const content = message.at('content');
  const hash = createHash('sha256').update(message.at('role').string ?? '');
  hash.update(content.string ?? '');
  for (const block of content.items()) {
    hash.update(block.at('text').string ?? block.at('id').string ?? block.at('tool_use_id').string ?? '');
  }
  return hash.digest('base64');
}

/** Reads request bodies. In a log of several, each repeats the one before it, and only what it adds is shown. */
export class Requests {
  private last: { count: number; first: string; final: string; rounds: number } | null = null;

  constructor(
    private readonly builder: Builder,
    private readonly history: History,
  ) {}

  *read(request: JsonDocument): Iterable<void> {
    const { builder, history, last } = this;
    history.model = request.get('model').string;
    if (history.model) builder.trace.models.add(history.model);

    const repeated = this.repeatedMessages(request);
    if (last && repeated === 0) history.restart(builder.marker(request.ref, 'info', 'Another conversation'));
    const system = request.get('system');
    if (system.exists && repeated === 0) builder.marker(system, 'system', 'System prompt', system);

    const wasAnswered = last !== null && repeated > 0 && builder.thread.tally.rounds > last.rounds;
    let [count, first] = [0, ''];
    let final: Node | null = null;
    for (const message of request.items('messages')) {
      const repeatsResponse = wasAnswered && count === repeated && message.at('role').value === 'assistant';
      if (count >= repeated && !repeatsResponse) history.message(message);
      if (count++ === 0) first = fingerprintOf(message);
      final = message;
      yield;
    }
    history.endUserTurn();
    this.last = { count, first, final: final ? fingerprintOf(final) : '', rounds: builder.thread.tally.rounds };
  }

  private repeatedMessages(request: JsonDocument): number {
    const { last } = this;
    if (!last) return 0;
    const messages = [...request.items('messages')];
    const [first, final] = [messages[0], messages[last.count - 1]];
    const repeats = first && final && fingerprintOf(first) === last.first && fingerprintOf(final) === last.final;
    return repeats ? last.count : 0;
  }
}
