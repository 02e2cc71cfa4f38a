/** The smallest of 1, 2, 5, 10, 20 and so on, and of their fractions, that is at least `least`. */
export function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return ([1, 2, 5].find((factor) => factor * power >= least) ?? 10) * power;
}

/** The values of the grid's lines, from 0 up to `most`. */
export function gridOf(most: number, lines: number): number[] {
  const step = roundStep(most / lines);
  return Array.from({ length: Math.floor(most / step) + 1 }, (_, index) => index * step);
}
