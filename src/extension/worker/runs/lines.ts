// The table as one flat list of groups, runs and copies, and the little that the page is sent of each.
import { sep } from 'node:path';
import { maskSecrets } from '../../../core';
import { type Figure, FIGURE_NAMES, FIGURES, marksOf } from '../../../core/runs/table/figures';
import { type RunGroup, TORN } from '../../../core/runs/table/groups';
import type { RunRow } from '../../../core/runs/table/row';
import { sortRuns } from '../../../core/runs/table/sort';
import { typicalOf } from '../../../core/runs/table/words';
import type { GroupLine, Line, Listing, RunLine } from '../../../protocol/runs';

export type Item = RunRow | { id: string; group: RunGroup } | { id: string; copy: string };
type NameOf = (path: string) => string;

export function idOf(item: Item): string {
  return 'key' in item ? item.key : item.id;
}

/** With its last separator. Empty where the paths share none, as on two drives. */
export function commonFolder(paths: readonly string[]): string {
  let folder = paths[0]?.slice(0, paths[0].lastIndexOf(sep) + 1) ?? '';
  for (const path of paths)
    while (!path.startsWith(folder)) folder = folder.slice(0, folder.slice(0, -1).lastIndexOf(sep) + 1);
  return folder;
}

/** A column of figures orders the groups too, by the figure that they show. */
function inOrder(groups: RunGroup[], { sortBy, order }: Listing): RunGroup[] {
  const figure = FIGURE_NAMES.find((name) => name === sortBy);
  if (!figure) return groups;
  const sign = order === 'ascending' ? 1 : -1;
  const rankOf = ({ id, spreads }: RunGroup): number =>
    id !== TORN && spreads[figure] ? sign * typicalOf(figure, spreads[figure]) : Number.MAX_VALUE;
  return groups.toSorted((a, b) => rankOf(a) - rankOf(b));
}

/** Takes groups, or rows that are sorted already. */
export function itemsOf(from: RunGroup[] | { rows: RunRow[] }, listing: Listing): Item[] {
  const unfolded = new Set(listing.unfolded);
  const withCopies = (row: RunRow): Item | Item[] =>
    unfolded.has(row.key) ? [row, ...row.copies.map((copy, index) => ({ id: `${row.key} ${index}`, copy }))] : row;
  if ('rows' in from) return from.rows.flatMap(withCopies);
  return inOrder(from, listing).flatMap((group) => {
    const id = JSON.stringify([listing.groupBy, group.id]);
    const rows = unfolded.has(id) ? sortRuns(group.rows, listing.sortBy, listing.order) : [];
    return [{ id, group }, ...rows.flatMap(withCopies)];
  });
}

export function runLineOf(row: RunRow, nameOf: NameOf): RunLine {
  const { prompt, models, model, status, startedMs, errors, warnings, reading, damaged, formatLabel } = row;
  const figureOf = (name: Figure): RunLine['figures'][Figure] => {
    const value = FIGURES[name](row);
    return value === null ? null : { value, ...marksOf(row, name) };
  };
  return {
    ...{ prompt, models, model, status, startedMs, errors, warnings, reading, damaged, formatLabel },
    kind: 'run',
    id: row.key,
    file: nameOf(row.path),
    traceId: row.traceId && maskSecrets(row.traceId),
    figures: Object.fromEntries(FIGURE_NAMES.map((name) => [name, figureOf(name)])) as RunLine['figures'],
    highlight: row.highlight?.text ?? null,
    copies: row.copies.length,
    continues: row.continues && nameOf(row.continues.path),
  };
}

/** A group may hold every run, and is on screen for many windows of lines. */
const tallies = new WeakMap<RunGroup, Omit<GroupLine, 'id'>>();

function tallyOf({ label, rows, spreads }: RunGroup): Omit<GroupLine, 'id'> {
  const models = new Set(rows.flatMap(({ model }) => model ?? []));
  const sum = (of: (row: RunRow) => number): number => rows.reduce((total, row) => total + of(row), 0);
  return {
    kind: 'group',
    label,
    spreads,
    runs: rows.length,
    unfinished: sum(({ status }) => Number(status === 'failed' || status === 'interrupted')),
    models: models.size,
    model: models.size === 1 ? ([...models][0] ?? null) : null,
    errors: sum(({ errors }) => errors),
    warnings: sum(({ warnings }) => warnings),
  };
}

export function lineOf(item: Item, nameOf: NameOf): Line {
  if ('key' in item) return runLineOf(item, nameOf);
  if ('copy' in item) return { kind: 'copy', id: item.id, file: nameOf(item.copy) };
  const tally = tallies.get(item.group) ?? tallyOf(item.group);
  tallies.set(item.group, tally);
  return { ...tally, id: item.id };
}
