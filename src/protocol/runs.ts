// What the Runs page can ask of the extension host. The rows stay in a worker, and the page takes only types from here.
import * as z from 'zod';
import { TRACE_STATUSES } from '../core/model/values';
import type { ToolTotal } from '../core/runs/table/failures';
import { type Figure, FIGURE_NAMES, type Marks } from '../core/runs/table/figures';
import type { Spreads } from '../core/runs/table/groups';
import type { RunRow, SkippedFile } from '../core/runs/table/row';
import { count, page } from '../core/views/params';
import type { ApiOf } from './rpc';

/** Where a page's runs come from. It is saved with the page, which is restored from it after a reload. */
export const runsSource = z.union([
  z.object({ paths: z.array(z.string()) }),
  // What the Traces view lists: one project, or with null all of them.
  z.object({ project: z.string().nullable() }),
]);
export type RunsSource = z.infer<typeof runsSource>;

/** As typed. An empty text asks nothing. */
const filter = z.object({
  words: z.string(),
  status: z.enum(['any', ...TRACE_STATUSES]),
  changed: z.string(),
  since: z.string(),
});
export type PageFilter = z.infer<typeof filter>;

const groupBy = z.enum(['none', 'model', 'task', 'folder', 'day']);
const listing = z.object({
  filter,
  groupBy,
  sortBy: z.enum([...FIGURE_NAMES, 'prompt', 'path', 'model', 'status', 'start', 'findings']),
  order: z.enum(['ascending', 'descending']),
  /** The ids of the groups, and of the runs with copies, that are unfolded. */
  unfolded: z.array(z.string()),
});
export type Listing = z.infer<typeof listing>;

/** A run, one of its copies, or an event in it. */
const target = z.object({
  id: z.string(),
  at: z.union([z.enum(['start', 'highlight']), z.object({ failure: count }), z.object({ changed: z.string() })]),
});
export type RunTarget = z.infer<typeof target>;

/** What the worker answers. */
export const QUERY_SCHEMAS = {
  totals: filter,
  lines: page.extend({ listing }),
  /** The place of a line, or of the folded group that holds it. */
  find: z.object({ listing, id: z.string() }),
  run: z.object({ id: z.string() }),
  plot: z.object({ filter, groupBy }),
  failures: page.extend({ filter }),
  failedCalls: page.extend({ filter, tool: z.string(), pattern: z.string() }),
  skipped: page,
};

export const RUNS_SCHEMAS = {
  ...QUERY_SCHEMAS,
  about: z.null(),
  /** Reads the files afresh, and ends an earlier reading. Progress is told whenever there is more to show. */
  read: z.object({ ran: z.string(), text: z.string() }),
  open: target.extend({ isBeside: z.boolean() }),
  openSkipped: z.object({ index: count }),
  compare: z.object({ a: z.string(), b: z.string() }),
  addAgentFolders: z.null(),
};

export interface About {
  source: RunsSource;
  title: string;
  /** The file that the page was opened to ask about. */
  changed: string;
  /** The agents' own folders would add to these runs, but are turned off. */
  offersAgentFolders: boolean;
}

export type MarkedFigure = Marks & { value: number };

type Shown = 'prompt' | 'models' | 'model' | 'status' | 'startedMs' | 'errors' | 'warnings' | 'reading' | 'damaged';
export interface RunLine extends Pick<RunRow, Shown | 'formatLabel' | 'traceId'> {
  kind: 'run';
  id: string;
  /** From the folder that all the runs share. */
  file: string;
  figures: Record<Figure, MarkedFigure | null>;
  highlight: string | null;
  copies: number;
  /** The file of the run whose history this one repeats. */
  continues: string | null;
}

export interface GroupLine {
  kind: 'group';
  id: string;
  label: string | null;
  runs: number;
  /** The runs that failed or were interrupted. */
  unfinished: number;
  models: number;
  /** The only one, if the runs share it. */
  model: string | null;
  spreads: Spreads;
  errors: number;
  warnings: number;
}

export interface CopyLine {
  kind: 'copy';
  id: string;
  file: string;
}

export type Line = RunLine | GroupLine | CopyLine;

export interface Slice<Item> {
  total: number;
  offset: number;
  items: Item[];
}

export interface RunTotals {
  /** `files` is null while they are still being listed. */
  progress: { read: number; files: number | null };
  /** Before the filter. */
  allRuns: number;
  skipped: number;
  runs: number;
  copies: number;
  spreads: Spreads;
  /** False if the filter's `since` is neither an age nor a date. It is then left out. */
  isSinceValid: boolean;
}

export interface Dot {
  id: string;
  durationMs: number;
  value: number;
  series: number;
}

export interface Plot {
  /** Tokens stand in where no run has a cost. */
  figure: 'cost' | 'tokens';
  /** Of runs that would lie on each other, one stands for all. */
  dots: Dot[];
  /** The runs that have both figures, above zero. */
  plotted: number;
  medians: { durationMs: number; value: number } | null;
  /** The largest groups. A dot of any other has the series after the last. */
  series: (string | null)[];
}

export interface FailureKind {
  tool: string;
  pattern: string;
  calls: number;
  runs: number;
}

export interface FailedCallLine {
  run: Pick<RunLine, 'id' | 'prompt' | 'file'>;
  /** Which of the run's failures it is. */
  failure: number;
  message: string;
  line: number;
}

type Results = {
  about: About;
  totals: RunTotals;
  lines: Slice<Line>;
  find: { index: number; line: Line } | null;
  run: RunLine | null;
  plot: Plot;
  failures: { tools: Slice<ToolTotal>; kinds: Slice<FailureKind> };
  failedCalls: Slice<FailedCallLine>;
  skipped: Slice<SkippedFile>;
};
export type RunsQueries = ApiOf<typeof QUERY_SCHEMAS, Results>;
export type RunsHost = ApiOf<typeof RUNS_SCHEMAS, Results>;

export interface RunsPage {
  /** The prices have changed. */
  readAgain(_: null): void;
}
