// The overview in words, for the terminal and the exports.
import { plainLine } from '../display/prose/plain-line';
import { dotted, spaced } from '../display/text';
import { formatCount, plural } from '../display/units';
import { CALL_STATUS_WORDS } from '../display/words';
import type { EventPlace } from './event-place';
import type { Overview } from './overview';

export interface OverviewLine {
  label: string;
  text: string;
  at: EventPlace | null;
}

const TEST_WORDS = { passed: 'passed', failed: 'failed', unknown: 'result not shown' };

/** What is not known is left out. */
export function overviewLines(overview: Overview): OverviewLine[] {
  const { title, runs, request, lastAnswer, lastAction: action, filesChanged, lastTest: test } = overview;
  const lines: [label: string, text: string | null | false, at?: EventPlace | null][] = [
    ['Runs', runs > 1 && `${formatCount(runs)}, read together`],
    ['Request', request !== title && request, overview.requestAt],
    ['Last answer', lastAnswer && plainLine(lastAnswer), overview.lastAnswerAt],
    ['Last action', action && dotted(spaced(action.tool, action.text), CALL_STATUS_WORDS[action.status]), action],
    ['Changed', filesChanged > 0 && plural(filesChanged, 'file')],
    [
      'Last test',
      test && dotted(spaced(TEST_WORDS[test.outcome], test.words && `(${test.words})`), test.command),
      test,
    ],
  ];
  return lines.flatMap(([label, text, at = null]) => (text ? { label, text, at } : []));
}
