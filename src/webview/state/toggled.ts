export function toggled<T>(list: readonly T[] | undefined, item: T): T[] {
  return list?.includes(item) ? list.filter((other) => other !== item) : [...(list ?? []), item];
}
