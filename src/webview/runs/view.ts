import type { ArgumentOf } from '../../protocol/rpc';
import type { Listing, PageFilter, RunsHost } from '../../protocol/runs';

export type Question = ArgumentOf<RunsHost['read']>;
export type TabId = 'runs' | 'failures' | 'skipped';

/** All that the user has chosen. It outlives a reload of the window. */
export interface RunsView {
  listing: Listing;
  /** What only the traces' texts can answer, so that a change reads them again. */
  question: Question;
  tab: TabId;
  showsQuestions: boolean;
  showsPlot: boolean;
  /** The line at the top of the table, with its fraction. */
  firstRow: number;
  selected: string | null;
  /** The runs to compare, at most two. */
  picked: string[];
}

export const NO_FILTER: PageFilter = { words: '', status: 'any', changed: '', since: '' };
export const NO_QUESTION: Question = { ran: '', text: '' };

export const FIRST_VIEW: RunsView = {
  listing: { filter: NO_FILTER, groupBy: 'none', sortBy: 'start', order: 'descending', unfolded: [] },
  question: NO_QUESTION,
  tab: 'runs',
  showsQuestions: false,
  showsPlot: true,
  firstRow: 0,
  selected: null,
  picked: [],
};

export function questionsAsked({ listing: { filter }, question }: RunsView): number {
  return [filter.changed, filter.since, question.ran, question.text].filter(Boolean).length;
}
