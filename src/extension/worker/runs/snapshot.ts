import { foldRuns } from '../../../core';
import { failureGroups, toolTotals } from '../../../core/runs/table/failures';
import { groupRuns, type RunGroup, spreadsOf } from '../../../core/runs/table/groups';
import type { RunRow, SkippedFile, Spot } from '../../../core/runs/table/row';
import { sortRuns } from '../../../core/runs/table/sort';
import type { ArgumentOf, ResultOf } from '../../../protocol/rpc';
import type { Listing, PageFilter, RunsQueries, RunTarget, Slice } from '../../../protocol/runs';
import { changeIn, filtered, sinceOf } from './filter';
import { commonFolder, type Item, idOf, itemsOf, lineOf, runLineOf } from './lines';
import { plotOf } from './plot';
import type { RunsReading } from './reading';

const MAX_TOOLS = 40;

type Ask<N extends keyof RunsQueries> = ArgumentOf<RunsQueries[N]>;
type Answer<N extends keyof RunsQueries> = ResultOf<RunsQueries[N]>;

export interface RunPlace {
  path: string;
  traceId: string | undefined;
  spot: Spot | undefined;
}

/** Keeps the result for the last argument: scrolling asks for the same list again and again. */
function lastOf<A extends unknown[], R>(make: (...args: A) => R): (...args: A) => R {
  let last: { key: string; result: R } | undefined;
  return (...args) => {
    const key = JSON.stringify(args);
    if (last?.key !== key) last = { key, result: make(...args) };
    return last.result;
  };
}

/** A list that has shrunk under the page gives its end. */
function sliceOf<T, Shown>(
  all: readonly T[],
  page: { offset: number; limit: number },
  show: (item: T) => Shown,
): Slice<Shown> {
  const offset = page.offset < all.length ? page.offset : Math.max(0, all.length - page.limit);
  return { total: all.length, offset, items: all.slice(offset, offset + page.limit).map(show) };
}

/** The runs of a reading as they were at one moment, and every answer that the page needs of them. */
export class RunsSnapshot implements RunsQueries {
  readonly skippedFiles: SkippedFile[];
  private readonly rows: RunRow[];
  private readonly byKey: Map<string, RunRow>;
  private readonly folder: string;

  private readonly matching = lastOf((filter: PageFilter) => filtered(this.rows, filter, this.workspace, this.nameOf));
  private readonly spreads = lastOf((filter: PageFilter) => spreadsOf(this.matching(filter)));
  private readonly groups = lastOf((filter: PageFilter, by: Listing['groupBy']): RunGroup[] | null =>
    by === 'none' ? null : groupRuns(this.matching(filter), by),
  );
  private readonly sorted = lastOf((filter: PageFilter, by: Listing['sortBy'], order: Listing['order']) =>
    sortRuns(this.matching(filter), by, order),
  );
  private readonly items = lastOf((listing: Listing): Item[] => {
    const { filter, groupBy, sortBy, order } = listing;
    return itemsOf(this.groups(filter, groupBy) ?? { rows: this.sorted(filter, sortBy, order) }, listing);
  });
  private readonly failureGroups = lastOf((filter: PageFilter) => failureGroups(this.matching(filter)));
  private readonly tools = lastOf((filter: PageFilter) => toolTotals(this.matching(filter)));

  readonly plot = lastOf(({ filter, groupBy }: Ask<'plot'>): Answer<'plot'> => {
    const rows = this.matching(filter);
    return plotOf(rows, this.groups(filter, groupBy) ?? groupRuns(rows, 'model'));
  });

  constructor(readonly reading?: RunsReading) {
    const { rows, skipped } = foldRuns(reading?.soFar ?? []);
    this.rows = rows;
    this.byKey = new Map(rows.map((row) => [row.key, row]));
    this.skippedFiles = [...(reading?.unlisted ?? []), ...skipped];
    this.folder = commonFolder(reading?.files?.map(({ path }) => path) ?? []);
  }

  get size(): number {
    return this.rows.length;
  }

  private get workspace(): string | undefined {
    return this.reading?.order.settings.workspaceRoot;
  }

  totals(filter: PageFilter): Answer<'totals'> {
    const rows = this.matching(filter);
    return {
      progress: { read: this.reading?.done ?? 0, files: this.reading?.files?.length ?? null },
      allRuns: this.rows.length,
      skipped: this.skippedFiles.length,
      runs: rows.length,
      copies: rows.reduce((sum, { copies }) => sum + copies.length, 0),
      spreads: this.spreads(filter),
      isSinceValid: sinceOf(filter) !== null,
    };
  }

  lines({ listing, ...page }: Ask<'lines'>): Answer<'lines'> {
    return sliceOf(this.items(listing), page, (item) => lineOf(item, this.nameOf));
  }

  find({ listing, id }: Ask<'find'>): Answer<'find'> {
    const items = this.items(listing);
    const row = this.byKey.get(id);
    const isFolded = (item: Item): boolean => 'group' in item && !listing.unfolded.includes(item.id);
    const index = items.findIndex(
      (item) => idOf(item) === id || (row && 'group' in item && isFolded(item) && item.group.rows.includes(row)),
    );
    const item = items[index];
    return item ? { index, line: lineOf(item, this.nameOf) } : null;
  }

  run({ id }: Ask<'run'>): Answer<'run'> {
    const row = this.byKey.get(id);
    return row ? runLineOf(row, this.nameOf) : null;
  }

  failures({ filter, ...page }: Ask<'failures'>): Answer<'failures'> {
    return {
      tools: sliceOf(this.tools(filter), { offset: 0, limit: MAX_TOOLS }, (tool) => tool),
      kinds: sliceOf(this.failureGroups(filter), page, ({ events, ...kind }) => ({ ...kind, calls: events.length })),
    };
  }

  failedCalls({ filter, tool, pattern, ...page }: Ask<'failedCalls'>): Answer<'failedCalls'> {
    const group = this.failureGroups(filter).find((each) => each.tool === tool && each.pattern === pattern);
    return sliceOf(group?.events ?? [], page, ({ row, failure }) => ({
      run: { id: row.key, prompt: row.prompt, file: this.nameOf(failure.path ?? row.path) },
      failure: row.failures.indexOf(failure),
      message: failure.message,
      line: failure.line,
    }));
  }

  skipped(page: Ask<'skipped'>): Answer<'skipped'> {
    return sliceOf(this.skippedFiles, page, ({ path, reason }) => ({ path: this.nameOf(path), reason }));
  }

  placeOf({ id, at }: RunTarget): RunPlace {
    const [key = '', copy] = id.split(' ');
    const row = this.byKey.get(key);
    const path = copy === undefined ? row?.path : row?.copies[Number(copy)];
    if (!row || path === undefined) throw new Error('That run is no longer among these.');
    // A run may be alone in its file, and its copy one of several, or the other way round.
    const file = this.reading?.resultOf(path);
    const { traceId } = (file?.kind === 'trace' && file.runs.length === 1 && file.runs[0]?.row) || row;
    return { path, traceId: traceId ?? undefined, spot: copy === undefined ? this.spotIn(row, at) : undefined };
  }

  private spotIn(row: RunRow, at: RunTarget['at']): Spot | undefined {
    if (at === 'highlight') return row.highlight?.at;
    if (at !== 'start' && 'failure' in at) return row.failures[at.failure];
    return row.match ?? (at === 'start' ? undefined : changeIn(row, at.changed.trim(), this.workspace));
  }

  private readonly nameOf = (path: string): string =>
    this.folder && path.startsWith(this.folder) ? path.slice(this.folder.length) : path;
}
