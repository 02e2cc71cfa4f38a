import type { Filter } from '../../core/analysis/filter';
import { oneLine } from '../../core/display/text';
import { formatDuration } from '../../core/display/units';
import type { EventKind } from '../../core/model/values';
import type { FilterChoices } from '../../core/views/filter-choices';

export const KIND_WORDS: Record<EventKind, string> = {
  user: 'Prompts',
  round: 'Rounds',
  reasoning: 'Reasoning',
  text: 'Answers',
  call: 'Tool calls',
  result: 'Stray results',
  marker: 'Markers',
  step: 'Steps',
  note: 'Bookkeeping',
  fold: 'Folds',
};

/** One phrase for each condition that is set. */
export function conditionsOf(filter: Filter, agents: FilterChoices['agents'] = []): string[] {
  const { kinds = [], tools = [], failuresOnly, agent, minDurationMs } = filter;
  return [
    kinds.map((kind) => KIND_WORDS[kind]).join(' or '),
    tools.map((tool) => oneLine(tool, 40)).join(' or '),
    failuresOnly ? 'failures' : '',
    agent === undefined
      ? ''
      : agent === 'main'
        ? 'main agent'
        : (agents.find(({ id }) => id === agent)?.label ?? 'one sub-agent'),
    minDurationMs ? `at least ${formatDuration(minDurationMs)}` : '',
  ].filter(Boolean);
}

/** Null once no condition is left, which is how the view knows that no filter is on. */
export function changed(filter: Filter | null, change: Filter): Filter | null {
  const next = { ...filter, ...change };
  return conditionsOf(next).length > 0 ? next : null;
}
