import type { CallStatus, DurationBasis, Severity } from '../model/values';
import { suspectedKeys } from '../secrets/keys';
import { oneLine } from './text';
import { plural } from './units';

export const CALL_STATUS_WORDS: Record<CallStatus, string> = {
  ok: 'succeeded',
  error: 'failed',
  denied: 'denied',
  pending: 'pending',
  unanswered: 'no result',
  'not-run': 'not run',
  unknown: 'outcome not recorded',
};

/** Codicon names. Each outcome has its own shape, so colour is never the only sign. */
export const CALL_STATUS_ICONS: Record<CallStatus, string> = {
  ok: 'pass',
  error: 'error',
  denied: 'circle-slash',
  pending: 'clock',
  unanswered: 'warning',
  'not-run': 'debug-step-over',
  unknown: 'circle-large',
};

export const BASIS_WORDS: Record<DurationBasis, string> = {
  measured: 'measured',
  elapsed: 'elapsed between two timestamps; may include a wait for approval',
};

/** "2 errors, 1 warning", or "no problems". Info findings are no problems. */
export function problemsText(problems: Record<Severity, number>): string {
  const loud = (['error', 'warning'] as const).filter((severity) => problems[severity]);
  return loud.map((severity) => plural(problems[severity], severity)).join(', ') || 'no problems';
}

/** A record's type as a label: `token_count` and `TokenCount` both read "Token count". */
export function sentenceCase(type: string): string {
  // Reworded, a key or a path would no longer be known for one, and would get past redaction.
  if (type.includes('/') || suspectedKeys(type).length > 0) return oneLine(type, 60);
  const words = oneLine(type, 60).replace(/[_-]+|(?<=[a-z])(?=[A-Z])/g, ' ');
  return words.charAt(0).toUpperCase() + words.slice(1).toLowerCase();
}
