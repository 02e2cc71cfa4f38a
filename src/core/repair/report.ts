// What a repair says of itself, as data and in words.
import { plural } from '../display/units';
import { READING_WORDS } from '../display/words';
import type { Resumption } from '../formats/mending/mending';
import { isDoubtful, type Reading, type Severity } from '../model/values';

export interface Change {
  /** Null for a change that only follows from the others. */
  rule: string | null;
  /** In the original. */
  line: number;
  fix: string;
  message: string;
}

/** An error or a warning that the check of the copy still finds. */
export interface Leftover {
  rule: string;
  severity: Severity;
  message: string;
  /** Null for the copy itself; else a sub-agent's log or a config. */
  path: string | null;
  line: number;
  /** A repair of that other file would mend it. */
  isMendable: boolean;
}

export interface RepairReport {
  path: string;
  format: string;
  reading: Reading;
  changes: Change[];
  left: Leftover[];
  /** The original is compressed, in UTF-16 or line-numbered, and the copy is plain UTF-8. */
  isConverted: boolean;
  isGrowing: boolean;
  resume: Resumption | null;
}

export const GROWING = 'The log is still being written, and the copy will lack what comes later. Quit the agent first.';
export const CONVERTED = 'The copy is plain UTF-8, although the original was saved otherwise.';

export function errorsLeft({ left }: RepairReport): number {
  return left.filter(({ severity }) => severity === 'error').length;
}

/** A mended log still tells of the requests that were refused, which is no fault of the copy. */
export function isPastFailure({ rule, severity }: Leftover): boolean {
  return rule === 'provider-error' && severity === 'warning';
}

/** How it came out. */
export function verdictOf(report: RepairReport): string {
  const { changes, left, reading } = report;
  const errors = errorsLeft(report);
  const doubt = isDoubtful(reading) ? ` ${READING_WORDS[reading]?.meaning}` : '';
  const history = left.some(isPastFailure) ? ' The requests that failed earlier still show as warnings.' : '';
  if (changes.length > 0)
    return errors > 0
      ? `The copy was checked again: ${plural(errors, 'error')} could not be mended.`
      : `The copy was checked again: no error is left.${history}${doubt}`;
  if (errors > 0) return `Nothing was changed: ${plural(errors, 'error')} can't be mended here.`;
  if (doubt) return `Nothing to mend was found.${doubt}`;
  if (left.some(isPastFailure)) return 'Nothing to mend was found: no record explains the requests that failed.';
  return left.length > 0
    ? `The trace needs no repair: it has no error, and there is no fix for its ${plural(left.length, 'warning')}.`
    : 'The trace needs no repair.';
}
