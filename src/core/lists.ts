/** How many leading items pass a test that holds for a prefix of the list. */
export function countWhile<T>(items: readonly T[], test: (item: T) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (test(items[middle] as T)) low = middle + 1;
    else high = middle;
  }
  return low;
}

export function groupBy<Item, Key>(items: readonly Item[], keyOf: (item: Item) => Key): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.get(key)?.push(item)) groups.set(key, [item]);
  }
  return groups;
}

/** For the lists that the index holds by the million. `push` makes room for 17 items, and most of them get one. */
export function withItem<T>(list: T[] | undefined, item: T): T[] {
  if (!list?.length) return [item];
  list.push(item);
  return list;
}

const PAGE_BITS = 12;
const IN_PAGE = 2 ** PAGE_BITS - 1;

/** A list in pages. A long array that grows leaves copies twice its size behind, which are collected late. */
export class PagedList<T> {
  private readonly pages: T[][] = [];

  get(index: number): T | undefined {
    return this.pages[index >>> PAGE_BITS]?.[index & IN_PAGE];
  }

  /** At an index that has an item, or at the first that has none. */
  set(index: number, item: T): void {
    (this.pages[index >>> PAGE_BITS] ??= [])[index & IN_PAGE] = item;
  }
}
