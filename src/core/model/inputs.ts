// What a reader hands to the builder.
import { Node, type Ref } from '../source/node';
import type { Content } from './body';
import type { Extra, Round } from './events';
import type { CallStatus, DurationBasis } from './values';

/** The value that an event stands for: a block, a message, a record. */
export type Origin = Node | Ref;

export function refOf(origin: Origin): Ref {
  return origin instanceof Node ? origin.ref() : origin;
}

export interface CallInput {
  /** The id's node, for a finding to sit on; a string where it has none. */
  id: Node | string | null;
  name: string;
  input?: Content | null;
  /** False where the file holds no results, or the provider ran the tool. A result still pairs if one comes. */
  expectsResult?: boolean;
  /** By default the latest round. */
  round?: Round | null;
  extra?: Extra;
}

export interface ResultInput {
  status: CallStatus;
  output?: Content | null;
  /** A recorded duration. Without one, the time from the call to `clock.now` counts as elapsed; null is unknown. */
  durationMs?: number | null;
  basis?: DurationBasis;
}
