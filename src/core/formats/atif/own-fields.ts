// What this project's exports say in `extra` because ATIF has no field for it, and what is read back from there.
import type { DurationBasis, Section } from '../../model/values';
import type { Node } from '../../source/node';

export const OWN_KEY = 'agent_trace';

export interface OwnFields {
  /** Of a call, a round or a run, in the words of the command line. */
  status?: string;
  started_at?: string;
  duration_ms?: number;
  duration_basis?: DurationBasis;
  /** An agent step that stands for no request of its own. */
  no_request?: true;
  /** The arguments are no object, and stand in `arguments.input`. */
  wrapped_arguments?: true;
  /** A call that the model didn't ask for, such as one that a script made. */
  uncounted?: true;
  rewound?: true;
  label?: string;
  title?: string;
  sections?: Section[];
}

export function ownField(owner: Node, name: keyof OwnFields): Node {
  return owner.at('extra', OWN_KEY, name);
}
