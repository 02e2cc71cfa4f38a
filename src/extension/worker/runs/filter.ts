// The page's filter, as typed, on top of the one that the CLI has too.
import { isAbsolute, relative, sep } from 'node:path';
import { isUnder } from '../../../core';
import { changeOf, filterRuns, parseSince } from '../../../core/runs/table/filter';
import type { ChangedFile, RunRow } from '../../../core/runs/table/row';
import type { PageFilter } from '../../../protocol/runs';

/** Undefined if nothing is asked, and null if it is neither an age nor a date. */
export function sinceOf({ since }: PageFilter): number | null | undefined {
  return since.trim() ? parseSince(since.trim(), Date.now()) : undefined;
}

/**
 * A trace that is kept in the workspace may have been recorded in another checkout, as in CI. For its changes outside
 * the workspace, the path from the workspace's root decides.
 */
export function changeIn(row: RunRow, path: string, workspace: string | undefined): ChangedFile | undefined {
  const exact = changeOf(row, path);
  if (exact || workspace === undefined) return exact;
  const isInside = (each: string): boolean => isAbsolute(each) && isUnder(workspace, each);
  if (!isInside(path) || !isInside(row.path)) return undefined;
  const ending = `/${relative(workspace, path).replaceAll(sep, '/')}`;
  return row.changed.find(({ file }) => file.replaceAll('\\', '/').endsWith(ending) && !isInside(file));
}

export function filtered(
  rows: readonly RunRow[],
  filter: PageFilter,
  workspace: string | undefined,
  nameOf: (path: string) => string,
): RunRow[] {
  const words = filter.words.toLowerCase().match(/\S+/g);
  const changed = filter.changed.trim();
  function hasWords({ prompt, models, path, traceId, formatLabel, highlight }: RunRow): boolean {
    const text = [prompt, ...models, nameOf(path), traceId, formatLabel, highlight?.text].join('\n').toLowerCase();
    return words?.every((word) => text.includes(word)) ?? true;
  }
  const status = filter.status === 'any' ? undefined : filter.status;
  return filterRuns(rows, { status, sinceMs: sinceOf(filter) ?? undefined }).filter(
    (row) => (!words || hasWords(row)) && (!changed || changeIn(row, changed, workspace)),
  );
}
