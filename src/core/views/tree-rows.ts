// What a row of the Tool Calls tree says. A closed one tells whether anything in it failed, then what was done.
import { isWait, toolMsOf } from '../analysis/time/waits';
import { clip, dotted, oneLine } from '../display/text';
import { formatCount, formatDuration, plural } from '../display/units';
import { CALL_STATUS_WORDS } from '../display/words';
import { groupBy } from '../lists';
import { type Call, type Entry, isCounted, type Round, statusOf } from '../model/events';
import { sumKnown } from '../model/usage';
import { maskSecrets } from '../secrets/masking';
import { narrowHeadline } from './cards';
import { labelOf } from './lines';
import { promptLine } from './outline';
import type { TreeOptions } from './params';
import type { FailureCounts } from './tree-failures';
import type { TreeNode } from './types';

export type Group = { calls: Call[] } & (
  { type: 'prompt'; event: Entry } | { type: 'round'; event: Round } | { type: 'tool'; name: string }
);
export type Item = Group | { type: 'call'; event: Call };
type TreeRow = Pick<TreeNode, 'label' | 'description' | 'event' | 'status'>;

/** A longer label would push the description out of a side bar. A secret is masked before the cut hides its shape. */
const PROMPT_CHARS = 22;
const TOOLS_NAMED = 3;

export function callsOf(item: Item): Call[] {
  return item.type === 'call' ? [item.event] : item.calls;
}

/** -1 where no duration is known. */
export function slowestMs(item: Item): number {
  return callsOf(item).reduce((most, call) => Math.max(most, toolMsOf(call) ?? -1), -1);
}

export function totalMs(item: Item): number | null {
  return sumKnown(callsOf(item).map(toolMsOf));
}

/** Calls that the totals leave out are counted separately, so that the tree and the totals agree. */
export function countOf(calls: readonly Call[]): string {
  const counted = calls.filter(isCounted).length;
  const rest = calls.length - counted;
  return plural(counted, 'call') + (rest > 0 ? `, ${formatCount(rest)} not counted` : '');
}

/** "Bash npm test" for one call, and "Read ×3, Grep" for several. */
function workOf(calls: readonly Call[]): string {
  const [only] = calls;
  if (only && calls.length === 1) return `${labelOf(only)} ${narrowHeadline(only)}`.trim();
  const tools = [...groupBy(calls, ({ name }) => name).values()].sort((a, b) => b.length - a.length);
  const named = tools
    .slice(0, TOOLS_NAMED)
    .map((same) => labelOf(same[0]) + (same.length > 1 ? ` ×${formatCount(same.length)}` : ''));
  const others = tools.slice(TOOLS_NAMED).reduce((sum, same) => sum + same.length, 0);
  return named.join(', ') + (others > 0 ? `, ${formatCount(others)} more` : '');
}

function callRow(call: Call, below: number): TreeRow {
  const status = statusOf(call);
  const figure =
    call.durationMs === null
      ? status !== 'ok' && status !== 'unknown' && CALL_STATUS_WORDS[status]
      : `${isWait(call) ? 'waited ' : ''}${formatDuration(call.durationMs)}`;
  const description = dotted(below > 0 && `${formatCount(below)} failed inside`, figure, narrowHeadline(call));
  return { label: labelOf(call), description, event: call.id, status };
}

export function treeRowOf(item: Item, options: TreeOptions, counts: FailureCounts): TreeRow {
  if (item.type === 'call') return callRow(item.event, counts.under(item.event));
  const { calls } = item;
  const failed = counts.among(calls);
  const failures = failed > 0 && `${formatCount(failed)} failed`;
  const status = failures ? 'error' : null;
  if (item.type === 'tool') {
    const total = totalMs(item);
    const description = dotted(total !== null && formatDuration(total), countOf(calls), failures);
    return { label: oneLine(item.name), description, event: null, status };
  }
  const isRanked = options.sortBy === 'duration' && slowestMs(item) >= 0;
  const rank = isRanked && `slowest call ${formatDuration(slowestMs(item))}`;
  const { id, durationMs } = item.event;
  const time = item.type === 'round' && !isRanked && durationMs !== null && formatDuration(durationMs);
  return {
    label: item.type === 'prompt' ? clip(maskSecrets(promptLine(item.event)), PROMPT_CHARS) : labelOf(item.event),
    description: dotted(failures, rank, workOf(calls), time),
    event: id,
    status,
  };
}
