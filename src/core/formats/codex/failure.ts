import { quote } from '../../display/text';
import type { Builder } from '../../model/builder';
import type { Entry } from '../../model/events';
import type { Node } from '../../source/node';

/** Ends a turn that failed. That explains the calls which it leaves open. */
export function reportFailure(builder: Builder, record: Node, error: Node): Entry {
  const cause = error.at('message').exists ? error.at('message') : error;
  const event = builder.marker(record, 'error', 'Turn failed', cause);
  const detail = cause.string ? `: ${quote(cause.string, 200)}` : ' with an error';
  builder.fault('provider-error', cause, `The turn failed${detail}.`, { event });
  builder.pairing.abandon('unanswered');
  builder.thread.status = 'failed';
  return event;
}
