// The forms of an export, and what to tell of one. Apart from the writers, so that the editor's host loads none.
import { formatCount, plural } from '../display/units';
import type { Masked } from './redaction/redactor';

export const EXPORT_FORMS = ['markdown', 'html', 'atif'] as const;
export type ExportForm = (typeof EXPORT_FORMS)[number];

export interface ExportOutcome {
  /** Null if redaction was not asked for. */
  masked: Masked[] | null;
  imagesLeftOut: number;
  /** Keys that the rule found in the trace, for an export that was not redacted. */
  exposedKeys: number;
}

function counted({ kind, count }: Masked): string {
  return `${formatCount(count)} ${count === 1 ? kind : kind.replace(/(?<=ch)(?= of )|(?= (?:in|with) )|(?<!patterns)$/, kind.startsWith('match') ? 'es' : 's')}`;
}

/** Kinds and counts, and never a value. Empty if there is nothing to say. */
export function outcomeText({ masked, imagesLeftOut, exposedKeys }: ExportOutcome): string {
  return [
    masked && (masked.length > 0 ? `Masked ${masked.map(counted).join(', ')}.` : 'Found nothing to mask.'),
    imagesLeftOut > 0 && `Left out ${plural(imagesLeftOut, 'image')}.`,
    exposedKeys > 0 && `Not redacted, although the trace holds ${plural(exposedKeys, 'key')}.`,
  ]
    .filter(Boolean)
    .join(' ');
}
