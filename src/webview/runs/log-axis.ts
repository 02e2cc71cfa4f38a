const ROUND_NUMBERS = Array.from({ length: 24 }, (_, index) =>
  [1, 2, 5].map((digit) => Number(`${digit}e${index - 10}`)),
).flat();
const CLOCK_MS = [1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 18_000, 36_000, 86_400, 360_000, 3_600_000].map(
  (s) => s * 1000,
);
export const ROUND_DURATIONS = [...ROUND_NUMBERS.filter((ms) => ms >= 1 && ms < 1000), ...CLOCK_MS];

/** Room beyond the outermost dots, as a share of their range, and at least in powers of ten. */
const MARGIN = { share: 0.06, least: 0.2 };

/** Runs differ a thousandfold, so on a linear axis all but the largest would lie in one corner. */
export class LogAxis {
  private readonly from: number;
  private readonly span: number;

  /** The values are above zero. */
  constructor(
    values: readonly number[],
    private readonly pixels: number,
  ) {
    const [least, most] = [Math.log10(Math.min(...values)), Math.log10(Math.max(...values))];
    const margin = Math.max((most - least) * MARGIN.share, MARGIN.least);
    this.from = least - margin;
    this.span = most - least + 2 * margin;
  }

  pixelOf(value: number): number {
    return ((Math.log10(value) - this.from) / this.span) * this.pixels;
  }

  /** Those of the round values that lie on the axis, at least `gap` pixels apart. Powers of ten go first. */
  ticks(gap: number, round: readonly number[] = ROUND_NUMBERS): number[] {
    const inside = round.filter((value) => this.pixelOf(value) >= 0 && this.pixelOf(value) <= this.pixels);
    const powers = round === ROUND_NUMBERS ? inside.filter((value) => round.indexOf(value) % 3 === 0) : [];
    const ticks: number[] = [];
    for (const value of this.pixels / this.span < 3.4 * gap && powers.length > 1 ? powers : inside) {
      const last = ticks.at(-1);
      if (last === undefined || this.pixelOf(value) - this.pixelOf(last) >= gap) ticks.push(value);
    }
    return ticks;
  }
}
