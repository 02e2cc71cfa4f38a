import type { CallStatus, DurationBasis, Reading, Severity } from '../model/values';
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

/** What must be said beside the totals of a trace that its own reader did not understand whole. */
export const READING_WORDS: Record<Reading, { tag: string; meaning: string } | null> = {
  exact: null,
  mapped: { tag: 'mapped', meaning: 'Read by a mapping in .agent-trace.json.' },
  inferred: { tag: 'inferred', meaning: 'The format is unknown, so the meaning of its fields was guessed.' },
  partial: {
    tag: 'partly read',
    meaning: 'Some of the conversation was not understood, so the totals are lower bounds.',
  },
};

/** "2 errors, 1 warning", or "no problems", which only a trace that was understood earns. Notes are no problems. */
export function problemsText(problems: Record<Severity, number>, isDoubtful: boolean): string {
  const loud = (['error', 'warning'] as const).filter((severity) => problems[severity]);
  const quiet = isDoubtful ? 'nothing found in what was understood' : 'no problems';
  return loud.map((severity) => plural(problems[severity], severity)).join(', ') || quiet;
}

/** A record's type as a label: `token_count` and `TokenCount` both read "Token count". */
export function sentenceCase(type: string): string {
  // Reworded, a key or a path would no longer be known for one, and would get past redaction.
  if (type.includes('/') || suspectedKeys(type).length > 0) return oneLine(type, 60);
  const words = oneLine(type, 60).replace(/[_-]+|(?<=[a-z])(?=[A-Z])/g, ' ');
  return words.charAt(0).toUpperCase() + words.slice(1).toLowerCase();
}
