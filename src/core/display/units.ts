export const NOT_RECORDED = 'not recorded';

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;

function threeDigits(value: number): string {
  return String(Number(value.toPrecision(3)));
}

function twoUnits(count: number, perMajor: number, major: string, minor: string): string {
  const rest = count % perMajor;
  return `${Math.floor(count / perMajor)} ${major}${rest ? ` ${rest} ${minor}` : ''}`;
}

/** "134 ms", "1.35 s", "1 min 9 s". Producers cut durations down to whole milliseconds, so 0 reads "<1 ms". */
export function formatDuration(ms: number | null): string {
  if (ms === null) return NOT_RECORDED;
  if (ms < 0) return `−${formatDuration(-ms)}`;
  if (ms < 1) return '<1 ms';
  if (ms < 9.95) return `${Number(ms.toFixed(1))} ms`;
  if (ms < 999.5) return `${Math.round(ms)} ms`;
  if (ms < MINUTE - 50) return `${threeDigits(ms / SECOND)} s`;
  if (ms < HOUR - 500) return twoUnits(Math.round(ms / SECOND), 60, 'min', 's');
  return twoUnits(Math.round(ms / MINUTE), 60, 'h', 'min');
}

/** A time since the start of the run. It keeps its seconds, so that neighbouring events can be told apart. */
export function formatOffset(ms: number | null): string {
  if (ms === null || ms < HOUR - 500) return ms === 0 ? '0 s' : formatDuration(ms);
  const seconds = Math.round(ms / SECOND);
  return `${Math.floor(seconds / 3600)} h ${Math.floor(seconds / 60) % 60} min ${seconds % 60} s`;
}

const CLOCK_FIELDS: Record<'short' | 'full', Intl.DateTimeFormatOptions> = {
  short: { day: 'numeric', month: 'short', hour: '2-digit', minute: '2-digit' },
  full: { dateStyle: 'medium', timeStyle: 'long' },
};

/** In the local time zone: "1 Mar 2026, 10:00:04 CET", or "1 Mar, 10:00". */
export function formatClockTime(epochMs: number, length: keyof typeof CLOCK_FIELDS = 'full'): string {
  return new Date(epochMs).toLocaleString('en-GB', CLOCK_FIELDS[length]);
}

function withThousands(numeral: string): string {
  return numeral.replace(/\d+/, (whole) => whole.replace(/\B(?=(\d{3})+$)/g, ','));
}

export function formatCount(count: number | null): string {
  return count === null ? NOT_RECORDED : withThousands(String(count));
}

/** Cents from ten cents up, and two significant digits below. */
export function formatCost(usd: number | null): string {
  if (usd === null) return NOT_RECORDED;
  if (usd <= 0 || usd >= 0.1) return `$${withThousands(usd.toFixed(2))}`;
  return `$${usd.toFixed(Math.min(10, 1 - Math.floor(Math.log10(usd))))}`;
}

export interface Cost {
  usd: number | null;
  /** Some or all of it comes from prices, not from the trace. */
  isEstimate: boolean;
  isLowerBound: boolean;
}

/** A sum with any estimate in it is an estimate. */
export function costOfSpend(spend: { costUsd: number | null; estimatedUsd: number | null; lacksCost: boolean }): Cost {
  const { costUsd, estimatedUsd, lacksCost } = spend;
  const usd = estimatedUsd === null ? costUsd : (costUsd ?? 0) + estimatedUsd;
  return { usd, isEstimate: estimatedUsd !== null, isLowerBound: lacksCost };
}

/** "$5.32" or "≈$5.32"; as a lower bound, "≥ $5.32" or "≈$5.32+". Null if there is no figure. */
export function costFigure({ usd, isEstimate, isLowerBound }: Cost): string | null {
  if (usd === null) return null;
  if (isEstimate) return `≈${formatCost(usd)}${isLowerBound ? '+' : ''}`;
  return `${isLowerBound ? '≥ ' : ''}${formatCost(usd)}`;
}

export function formatBytes(bytes: number | null): string {
  if (bytes === null) return NOT_RECORDED;
  const units = ['B', 'kB', 'MB', 'GB', 'TB'];
  let scaled = bytes;
  while (scaled >= 999.5 && units.length > 1) {
    scaled /= 1000;
    units.shift();
  }
  return `${threeDigits(scaled)} ${units[0] ?? ''}`;
}

export function formatShare(share: number): string {
  if (share > 0 && share < 0.001) return '<0.1%';
  return `${Number((share * 100).toFixed(share < 0.1 ? 1 : 0))}%`;
}

/** "1 call", "1,200 calls". */
export function plural(count: number, noun: string, nouns = `${noun}s`): string {
  return `${formatCount(count)} ${count === 1 ? noun : nouns}`;
}

const AGES: [unit: string, ms: number][] = [
  ['yr', 365 * 24 * HOUR],
  ['mo', 30 * 24 * HOUR],
  ['d', 24 * HOUR],
  ['h', HOUR],
  ['min', MINUTE],
];

/** "now", "5 min", "3 d". */
export function formatAge(ms: number): string {
  const age = AGES.find(([, length]) => ms >= length);
  return age ? `${Math.floor(ms / age[1])} ${age[0]}` : 'now';
}
