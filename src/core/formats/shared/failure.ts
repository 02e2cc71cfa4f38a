import type { Builder } from '../../model/builder';
import type { Entry } from '../../model/events';
import type { Origin } from '../../model/inputs';
import type { Failure } from '../../model/observations';
import type { StopReason } from '../../model/values';
import type { Node } from '../../source/node';

/** Shows an error that ends the turn. `reason` is its message, which may be missing; `stop` tells a refusal apart. */
export function endInFailure(
  builder: Builder,
  scope: Failure['scope'],
  origin: Origin,
  label: string,
  reason: Node,
  stop?: StopReason | null,
): Entry {
  const event = builder.marker(
    origin,
    stop === 'refusal' ? stop : 'error',
    stop === 'refusal' ? 'Refused' : label,
    reason,
  );
  builder.saw.failure(scope, reason.exists ? reason : origin, event, reason.string);
  builder.turn.ended('failed');
  return event;
}
