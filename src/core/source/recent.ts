/** Keeps the entries used last, up to a total weight. A few always stay, however heavy. */
export class Recent<K, V> {
  private static readonly MIN_ENTRIES = 4;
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
    while (this.weight > this.maxWeight && this.entries.size > Recent.MIN_ENTRIES) this.dropOldest();
    return entry.value;
  }

  private dropOldest(): void {
    for (const [key, { weight }] of this.entries) {
      this.entries.delete(key);
      this.weight -= weight;
      return;
    }
  }
}
