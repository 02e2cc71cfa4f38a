// The overview's facts in words. Each statement leads to its evidence.
import { plainLine } from '../../core/display/prose/plain-line';
import { dotted, oneLine } from '../../core/display/text';
import { plural } from '../../core/display/units';
import { CALL_STATUS_ICONS, CALL_STATUS_WORDS } from '../../core/display/words';
import type { EventId } from '../../core/model/values';
import type { Overview } from '../../core/views/overview';
import type { FindingView } from '../../core/views/types';
import { CALL_STATUS_TONES, type Tone } from '../controls/Icon';

export interface Statement {
  label: string;
  text: string;
  /** Null for a finding that belongs to no event. */
  target: EventId | 'files' | null;
  findingKey?: string;
  /** A highlight has none: it takes its shape from the ruler. */
  icon?: string;
  tone?: Tone;
}

/** The overview, with the first error of a run that failed. */
export interface GlanceData extends Overview {
  fault: FindingView | undefined;
}

const TEST_LOOKS = {
  passed: { icon: 'pass', tone: 'good', words: 'passed' },
  failed: { icon: 'error', tone: 'bad', words: 'failed' },
  unknown: { icon: 'beaker', tone: 'muted', words: 'result unknown' },
} as const;

function request({ request: text, requestAt }: Overview): Statement | null {
  return text && requestAt ? { label: 'Request', text, target: requestAt.event, icon: 'account', tone: 'muted' } : null;
}

function ending({ lastAction, lastAnswer, lastAnswerAt }: Overview): Statement | null {
  if (lastAction) {
    const { tool, text, status, event } = lastAction;
    return {
      label: 'Last action',
      text: dotted(
        status !== 'ok' && status !== 'unknown' && CALL_STATUS_WORDS[status],
        text ? `${tool}: ${text}` : tool,
      ),
      target: event,
      icon: CALL_STATUS_ICONS[status],
      tone: CALL_STATUS_TONES[status],
    };
  }
  if (!lastAnswer || !lastAnswerAt) return null;
  return {
    label: 'Last answer',
    text: plainLine(lastAnswer),
    target: lastAnswerAt.event,
    icon: 'sparkle',
    tone: 'muted',
  };
}

function changes({ filesChanged }: Overview): Statement | null {
  if (filesChanged === 0) return null;
  return { label: 'Changed', text: plural(filesChanged, 'file'), target: 'files', icon: 'diff', tone: 'muted' };
}

function lastTest({ lastTest: test }: Overview): Statement | null {
  if (!test) return null;
  const { icon, tone, words } = TEST_LOOKS[test.outcome];
  return { label: 'Last test', text: dotted(test.words ?? words, test.command), target: test.event, icon, tone };
}

export function factsOf(overview: Overview): Statement[] {
  return [request, ending, changes, lastTest].flatMap((word) => word(overview) ?? []);
}

/** The error comes before the highlights. */
export function noticesIn({ fault, highlights }: GlanceData): Statement[] {
  const notices = highlights.map(({ text, event }) => ({ label: '', text, target: event }));
  if (!fault) return notices;
  const { message, event: target, key: findingKey } = fault;
  return [{ label: '', text: oneLine(message, 400), target, findingKey, icon: 'error', tone: 'bad' }, ...notices];
}

export function nothingWords({ runs }: Overview): string {
  return runs > 1 ? 'Pick one run to see how it went.' : 'There is no request, answer or call to tell of.';
}

/** For one line: the top notice, or else what the title doesn't tell already. */
export function briefOf(overview: GlanceData): Statement[] {
  const [notice] = noticesIn(overview);
  if (notice) return [notice];
  const facts = [lastTest, changes, ending].flatMap((word) => word(overview) ?? []);
  return facts.length > 0 ? facts : factsOf(overview);
}
