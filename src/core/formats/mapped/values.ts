// How home-made logs spell times and outcomes.
import { epochMs } from '../../model/clock';
import type { Node } from '../../source/node';
import type { Unit } from './mapping';

const MS_IN: Record<Unit, number> = { s: 1000, ms: 1, us: 1e-3, ns: 1e-6 };
const UNITS_IN_MS = Object.values(MS_IN);
/** As milliseconds, the years 2001 to 2286. Each unit puts such a time in a range of its own. */
const EPOCH_MS = { from: 1e12, to: 1e13 };
const TIME_OF_DAY = /^(\d\d?):(\d\d):(\d\d(?:[.,]\d+)?)$/;
const FAILURE = /(?<![a-z])(?:err|error|errored|fail|failed|failure|exception|timeout|timed.out|crashed)(?![a-z])/i;

export function inMs(amount: number | undefined, unit: Unit = 'ms'): number | undefined {
  return amount === undefined ? undefined : amount * MS_IN[unit];
}

export function isEpoch(ms: number): boolean {
  return ms >= EPOCH_MS.from && ms < EPOCH_MS.to;
}

/** Null for a small number with no unit, which could be anything. */
export function timeOf({ number, string }: Pick<Node, 'number' | 'string'>, unit?: Unit): number | null {
  if (number !== undefined) {
    const ms = unit ? MS_IN[unit] : UNITS_IN_MS.find((each) => isEpoch(number * each));
    return ms === undefined ? null : number * ms;
  }
  const [, hours, minutes, seconds] = TIME_OF_DAY.exec(string ?? '') ?? [];
  if (seconds) return ((Number(hours) * 60 + Number(minutes)) * 60 + Number(seconds.replace(',', '.'))) * 1000;
  // Python's logging parts the milliseconds by a comma.
  return epochMs(string?.replace(/(?<=:\d\d),/, '.'));
}

export function isError(error: Node | undefined): boolean {
  const value = error?.value;
  return typeof value === 'object'
    ? Object.keys(value ?? {}).length > 0
    : Boolean(value) && !/^(?:none|null|false)$/i.test(error?.string ?? '');
}

/** Many harnesses catch an exception and hand its text back as the result. */
export function opensWithError(output: Node | undefined): boolean {
  return /^(?:error:|Traceback \(most recent call last\))/i.test(output?.string ?? '');
}

/** A number is an exit code, or an HTTP status. */
export function isFailed(status: Node | undefined): boolean {
  const code = status?.number;
  if (code !== undefined) return code !== 0 && !(code >= 200 && code < 300);
  const words = status?.string?.replace(/(?<=[a-z])(?=[A-Z])/g, ' ');
  return words === undefined ? status?.value === false : FAILURE.test(words);
}
