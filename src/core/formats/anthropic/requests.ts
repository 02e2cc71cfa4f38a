import { createHash } from 'node:crypto';
import type { Builder } from '../../model/builder';
import type { JsonDocument } from '../../source/document';
import type { Node } from '../../source/node';
import { RequestLog } from '../shared/request-log';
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

/** Clients edit the middle of a history as it grows, so its two ends stand for it. */
function digestOf(messages: readonly Node[]): string {
  return [...messages.slice(0, 1), ...messages.slice(-1)].map(fingerprintOf).join();
}

/** Reads request bodies, alone or in a log of several. */
export class Requests {
  private readonly log: RequestLog;

  constructor(
    private readonly builder: Builder,
    private readonly history: History,
  ) {
    this.log = new RequestLog(
      builder.thread,
      'messages',
      (message) => message.at('role').value === 'assistant',
      digestOf,
    );
  }

  /** Shows only what the request adds to the one before it. */
  readLogged(request: JsonDocument): void {
    const { builder, history, log } = this;
    const repeated = log.repeatedIn(request);
    if (!log.isEmpty && repeated === 0) history.restart(builder.marker(request.ref, 'info', 'Another conversation'));
    Array.from(this.read(request, repeated));
    log.remember(request);
  }

  *read(request: JsonDocument, repeated = 0): Iterable<void> {
    const { builder, history } = this;
    history.model = request.get('model').string;
    if (history.model) builder.trace.models.add(history.model);
    const system = request.get('system');
    if (system.exists && repeated === 0) builder.marker(system, 'system', 'System prompt', system);

    let position = 0;
    for (const message of request.items('messages')) {
      if (position++ >= repeated) history.message(message);
      yield;
    }
    history.endUserTurn();
  }
}
