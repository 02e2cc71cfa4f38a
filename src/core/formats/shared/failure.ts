import type { Builder } from '../../model/builder';
import type { Origin } from '../../model/inputs';
import type { Failure } from '../../model/observations';
import type { Node } from '../../source/node';

/** Shows an error that ends the turn. `reason` is its message, which may be missing. */
export function endInFailure(
  builder: Builder,
  scope: Failure['scope'],
  origin: Origin,
  label: string,
  reason: Node,
): void {
  const event = builder.marker(origin, 'error', label, reason);
  builder.saw.failure(scope, reason.exists ? reason : origin, event, reason.string);
  builder.turn.ended('failed');
}
