// A cache miss in words, for the profile, the charts and the highlight.
import { oneLine } from '../../display/text';
import { formatCost, formatDuration, plural } from '../../display/units';
import type { ExplainedMiss } from './cache-misses';

/** `quote` makes a text of the trace fit to show. */
export function causeText(
  { cause, idleMs, difference, prompt }: ExplainedMiss,
  quote = (text: string): string => oneLine(text, 80),
): string {
  switch (cause) {
    case 'compaction':
      return 'the context was compacted';
    case 'model-changed':
      return `the model changed to ${quote(prompt.round.model ?? '')}`;
    case 'expired':
      return `the cache expired after ${formatDuration(idleMs)}`;
    case 'prefix-changed':
      return difference === null
        ? 'an earlier part of the prompt changed'
        : `the request changed at ${quote(difference)}`;
    case 'unknown':
      return 'the trace does not show why';
  }
}

export function extraText(extraUsd: number | null): string {
  return extraUsd ? ` (≈${formatCost(extraUsd)} extra)` : '';
}

export function lossText(tokens: number, extraUsd: number | null): string {
  return `${plural(tokens, 'token')} paid for again${extraText(extraUsd)}`;
}
