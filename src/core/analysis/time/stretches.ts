/** Milliseconds since the start of the run. */
export interface Stretch {
  fromMs: number;
  toMs: number;
}

/** The time that `stretches` cover, as stretches that are in order and apart. */
export function unite(stretches: readonly Stretch[]): Stretch[] {
  const united: Stretch[] = [];
  for (const { fromMs, toMs } of stretches.toSorted((a, b) => a.fromMs - b.fromMs)) {
    const last = united.at(-1);
    if (last && fromMs <= last.toMs) last.toMs = Math.max(last.toMs, toMs);
    else united.push({ fromMs, toMs });
  }
  return united;
}

export function lengthOf({ fromMs, toMs }: Stretch): number {
  return toMs - fromMs;
}

/** How much of `bounds` the stretches fill, each counted in full. */
export function lengthWithin(stretches: readonly Stretch[], bounds: Stretch): number {
  let sum = 0;
  for (const { fromMs, toMs } of stretches)
    sum += Math.max(0, Math.min(toMs, bounds.toMs) - Math.max(fromMs, bounds.fromMs));
  return sum;
}
