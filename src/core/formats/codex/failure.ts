import type { Builder } from '../../model/builder';
import type { Entry } from '../../model/events';
import type { Node } from '../../source/node';

/** Ends a turn that failed. That explains the calls which it leaves open. */
export function failTurn(builder: Builder, record: Node, error: Node): Entry {
  const cause = error.at('message').exists ? error.at('message') : error;
  const event = builder.marker(record, 'error', 'Turn failed', cause);
  builder.saw.failure('turn', cause, event, cause.string);
  builder.turn.ended('failed');
  return event;
}
