import type { JsonPath } from '../source/node';
import { type Body, Fragments, isRef } from './body';

/** What was worked out from bodies. It outlives a revision, so that a growing trace has only its new texts read. */
export class BodyCache<T> {
  /** An event makes a new `Ref` each time that it is asked, so a stored value is known by its place. */
  private readonly byPlace = new WeakMap<JsonPath, Map<number, T>>();
  private readonly others = new WeakMap<Body, T>();

  /** `limit` is the most to keep of the values at one path, after which they are all let go. */
  constructor(private readonly limit = Infinity) {}

  get(body: Body, work: () => T): T {
    // Fragments can still grow.
    if (body instanceof Fragments) return work();
    if (!isRef(body) || body.decode) return cached(this.others, body, work);
    const byStart = cached(this.byPlace, body.path, () => new Map<number, T>());
    if (byStart.size > this.limit) byStart.clear();
    return cached(byStart, body.start, work);
  }
}

function cached<K, V>(known: { get(key: K): V | undefined; set(key: K, value: V): void }, key: K, make: () => V): V {
  let value = known.get(key);
  if (value === undefined) known.set(key, (value = make()));
  return value;
}
