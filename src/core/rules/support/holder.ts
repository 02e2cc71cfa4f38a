import type { Ref } from '../../source/node';

/** The object or list that holds a value. */
export function holderOf(ref: Ref): Ref {
  return { ...ref, path: ref.path.parent ?? ref.path };
}
