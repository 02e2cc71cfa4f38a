import { PagedList } from '../lists';

const FIRST_CAPACITY = 4;
/** A slot is the two halves of a fingerprint, and the id's number plus one. */
const SLOT = 3;
const MAX_LOAD = 0.75;

/**
 * Numbers ids in the order in which they are added. It keeps a 64-bit fingerprint in place of each id, because a
 * million strings in a Map cost a long log a fifth of its reading time and half of its memory. Among a million ids,
 * the chance that any two are mistaken for each other is about one in forty million.
 */
export class IdIndex {
  size = 0;
  private slots = new Int32Array(FIRST_CAPACITY * SLOT);
  /** The fingerprint of the id that was last asked for, which is usually asked for again. */
  private id: string | null = null;
  private low = 0;
  private high = 0;

  /** -1 for an id that was not added. */
  find(id: string): number {
    this.fingerprint(id);
    return (this.slots[this.slotOf(this.low, this.high) + 2] ?? 0) - 1;
  }

  /** The id must be new. */
  add(id: string): number {
    if (this.size * SLOT >= this.slots.length * MAX_LOAD) this.grow();
    this.fingerprint(id);
    this.put(this.low, this.high, ++this.size);
    return this.size - 1;
  }

  private fingerprint(id: string): void {
    if (id === this.id) return;
    let low = 0x1f3d5b79;
    let high = 0x6a4c2e13;
    for (let index = 0; index < id.length; index++) {
      const unit = id.charCodeAt(index);
      low = Math.imul(low ^ unit, 0x9e3779b1);
      low ^= low >>> 15;
      high = Math.imul(high + unit, 0x85ebca77);
      high ^= high >>> 13;
    }
    this.id = id;
    this.low = low;
    this.high = high;
  }

  /** The slot that holds the fingerprint, or the free one where it belongs. */
  private slotOf(low: number, high: number): number {
    const { slots } = this;
    const mask = slots.length / SLOT - 1;
    for (let place = low & mask; ; place = (place + 1) & mask) {
      const slot = place * SLOT;
      if (slots[slot + 2] === 0 || (slots[slot] === low && slots[slot + 1] === high)) return slot;
    }
  }

  private put(low: number, high: number, count: number): void {
    const slot = this.slotOf(low, high);
    this.slots[slot] = low;
    this.slots[slot + 1] = high;
    this.slots[slot + 2] = count;
  }

  private grow(): void {
    const old = this.slots;
    this.slots = new Int32Array(old.length * 2);
    for (let slot = 0; slot < old.length; slot += SLOT) {
      const count = old[slot + 2];
      if (count) this.put(old[slot] ?? 0, old[slot + 1] ?? 0, count);
    }
  }
}

/** A map for ids that are never taken out again, which keeps none of the strings. */
export class IdMap<T> {
  private readonly ids = new IdIndex();
  private readonly values = new PagedList<T>();

  get(id: string): T | undefined {
    const index = this.ids.find(id);
    return index < 0 ? undefined : this.values.get(index);
  }

  set(id: string, value: T): void {
    const index = this.ids.find(id);
    this.values.set(index < 0 ? this.ids.add(id) : index, value);
  }
}
