import type { StopReason } from '../../model/values';

const REASONS: [StopReason, RegExp][] = [
  ['token-limit', /\b(?:length|max_(?:output_)?tokens)\b/i],
  ['context-limit', /context_window_exceeded/i],
  ['refusal', /content[-_]filter|refusal|safety|recitation|blocklist|prohibited_content|guardrail_intervened/i],
  ['failed', /^error$/i],
];

/** For a format that passes on the word of whichever provider answered. */
export function stopReasonOf(word: string | undefined): StopReason {
  return REASONS.find(([, pattern]) => pattern.test(word ?? ''))?.[0] ?? 'finished';
}
