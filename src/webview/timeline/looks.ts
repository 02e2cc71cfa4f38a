import type { Flag, SpanKind } from '../../core/analysis/time/spans';
import type { Tone } from '../controls/Icon';

export const KIND_ICONS: Record<SpanKind, string> = {
  round: 'sparkle',
  call: 'tools',
  agent: 'hubot',
  wait: 'account',
  step: 'circle-small-filled',
  prompt: 'account',
  compaction: 'fold',
  other: 'info',
};

export const FLAG_LOOKS: Record<Flag, { icon: string; tone: Tone; words: string }> = {
  error: { icon: 'bug', tone: 'bad', words: 'has an error finding' },
  failed: { icon: 'error', tone: 'bad', words: 'failed' },
  warning: { icon: 'warning', tone: 'warn', words: 'has a warning' },
};

export function fillOf(kind: SpanKind, flag: Flag | null | undefined): string {
  if (kind === 'wait') return 'fill-waiting';
  if (flag === 'failed' || flag === 'error') return 'fill-failed';
  return kind === 'prompt' ? 'fill-other' : `fill-${kind}`;
}
