import type { RunCost } from '../../core/analysis/cost/run-cost';
import { costFigure, formatClockTime, formatCount, formatDuration, plural } from '../../core/display/units';
import { BASIS_WORDS } from '../../core/display/words';
import type { Run } from '../../core/model/run';
import type { Fact } from '../../core/model/values';
import type { Summary } from '../../core/views/types';
import { atLeast } from '../../core/views/words';
import { formatCut } from '../short-counts';
import type { Answer } from '../state/use-query';

/** One figure of the header, with the tooltip that says how it was reached. */
export interface Stat {
  label: string;
  value: string | null;
  /** A second figure that qualifies the first. */
  aside?: string;
  facts?: Fact[];
  notes: string[];
}

const COUNTED_IN_PART = "This is a lower bound: a sub-agent's log is missing, or part of the trace was not understood.";
const COST_IN_PART = 'This is a lower bound: part of the usage is not in the trace, or has no price.';
const TIMED_IN_PART = 'This is a lower bound: some of that work has no recorded duration.';
const LOWER_BOUND = 'This is a lower bound: the trace leaves out part of the usage.';

function known<T>(value: T | null, format: (value: T) => string): string | null {
  return value === null ? null : format(value);
}

/** The tooltip has the exact figure. */
function shortCount(count: number): string {
  return count < 1_000_000 ? formatCount(count) : formatCut(count);
}

export function statsOf(summary: Summary, run: Run | null, spent: Answer<RunCost>): Stat[] {
  return [
    ...(run?.score === undefined ? [] : [score(run.score, run.metadata)]),
    duration(summary),
    timeSum('Model time', summary.modelMs, summary.modelTimeIsLowerBound, "the model's rounds"),
    timeSum('Tool time', summary.toolMs, summary.toolTimeIsLowerBound, 'the tools that ran'),
    rounds(summary),
    calls(summary),
    tokens(summary),
    ...cost(spent),
  ];
}

function duration({ durationMs, durationBasis, waitingMs, startedAt }: Summary): Stat {
  if (durationMs === null)
    return { label: 'Duration', value: null, notes: ['The trace does not say how long the run took.'] };
  const facts: Fact[] = [
    {
      label: 'Whole run',
      value: formatDuration(durationMs),
      note: known(durationBasis, (basis) => BASIS_WORDS[basis]) ?? undefined,
    },
  ];
  if (waitingMs) {
    facts.push(
      { label: 'Waiting for the person', value: formatDuration(waitingMs) },
      { label: 'Agent at work', value: formatDuration(durationMs - waitingMs) },
    );
  }
  if (startedAt)
    facts.push({
      label: 'Started',
      value: Number.isNaN(Date.parse(startedAt)) ? startedAt : formatClockTime(Date.parse(startedAt)),
    });
  const aside = waitingMs ? `${formatDuration(waitingMs)} waiting` : undefined;
  return { label: 'Duration', value: formatDuration(durationMs), aside, facts, notes: [] };
}

function timeSum(label: string, ms: number | null, isLowerBound: boolean, of: string): Stat {
  const note =
    ms === null
      ? `The trace records no durations for ${of}.`
      : `The sum of the durations recorded for ${of}. Work done in parallel counts each time, so it can exceed the run's duration.`;
  const value = known(ms, (sum) => atLeast(isLowerBound, formatDuration(sum)));
  return { label, value, notes: isLowerBound ? [note, TIMED_IN_PART] : [note] };
}

/** Without rounds the trace does not tell of the model's requests, which is not to say there were none. */
function rounds({ rounds: count, countsAreLowerBound }: Summary): Stat {
  return {
    label: 'Rounds',
    value: count > 0 ? atLeast(countsAreLowerBound, formatCount(count)) : null,
    notes: [
      'A round is one request to the model, with its response.',
      ...(countsAreLowerBound ? [COUNTED_IN_PART] : []),
    ],
  };
}

function calls({ toolCalls, failedCalls, subAgents, countsAreLowerBound }: Summary): Stat {
  const notes = [`${plural(toolCalls, 'tool call')}, of which ${formatCount(failedCalls)} failed.`];
  if (countsAreLowerBound) notes.push(COUNTED_IN_PART);
  else if (subAgents > 0) notes.push(`The run started ${plural(subAgents, 'sub-agent')}.`);
  return {
    label: 'Calls',
    value: atLeast(countsAreLowerBound, formatCount(toolCalls)),
    aside: failedCalls ? `${formatCount(failedCalls)} failed` : undefined,
    notes,
  };
}

function usageNotes({ usageNotes: notes, usageIsLowerBound }: Summary): string[] {
  return usageIsLowerBound ? [...notes, LOWER_BOUND] : notes;
}

function tokens(summary: Summary): Stat {
  const { usage, promptTokens } = summary;
  const figures = [
    known(promptTokens ?? usage.inputTokens, (count) => atLeast(summary.inputIsLowerBound, `${shortCount(count)} in`)),
    known(usage.outputTokens, (count) => atLeast(summary.outputIsLowerBound, `${shortCount(count)} out`)),
  ].filter(Boolean);
  if (figures.length === 0) return { label: 'Tokens', value: null, notes: ['The trace records no token counts.'] };
  return {
    label: 'Tokens',
    value: figures.join(' · '),
    facts: [
      { label: 'Input', value: known(usage.inputTokens, formatCount) },
      { label: 'Cache read', value: known(usage.cacheReadTokens, formatCount) },
      { label: 'Cache write', value: known(usage.cacheWriteTokens, formatCount) },
      ...(promptTokens === null ? [] : [{ label: 'Input with cache', value: formatCount(promptTokens) }]),
      { label: 'Output', value: known(usage.outputTokens, formatCount) },
    ],
    notes: usageNotes(summary),
  };
}

function score(value: number, facts: Fact[] | undefined): Stat {
  const rounded = Number(value.toPrecision(4));
  return { label: 'Score', value: String(rounded), facts, notes: [`The evaluation gave this run ${value}.`] };
}

function cost({ data, error }: Answer<RunCost>): Stat[] {
  if (error !== null) return [{ label: 'Cost', value: 'unavailable', notes: [error] }];
  if (!data) return [];
  const unpriced = data.unpricedModels.length;
  const value = costFigure(data) ?? (unpriced > 0 ? 'no price' : null);
  const aside = data.usd !== null && unpriced > 0 ? `${plural(unpriced, 'model')} unpriced` : undefined;
  return [{ label: 'Cost', value, aside, notes: data.isLowerBound ? [...data.notes, COST_IN_PART] : data.notes }];
}
