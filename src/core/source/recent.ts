/** Keeps the entries used last, up to a total weight. A few always stay, however heavy. */
export class Recent<K, V> {
  private static readonly MIN_ENTRIES = 4;
  private static readonly KEPT_SHARE = 0.75;
  private readonly entries = new Map<K, { value: V; weight: number }>();
  private weight = 0;

  constructor(private readonly maxWeight: number) {}

  get(key: K, weight: number, create: () => V): V {
    let entry = this.entries.get(key);
    if (entry) this.entries.delete(key);
    else {
      entry = { value: create(), weight };
      this.weight += weight;
    }
    this.entries.set(key, entry);
    if (this.weight > this.maxWeight) this.dropOldest();
    return entry.value;
  }

  /** Many at a time: each walk over a `Map` first steps through the holes that its deletions left. */
  private dropOldest(): void {
    for (const [key, { weight }] of this.entries) {
      if (this.weight <= this.maxWeight * Recent.KEPT_SHARE || this.entries.size <= Recent.MIN_ENTRIES) return;
      this.entries.delete(key);
      this.weight -= weight;
    }
  }
}
