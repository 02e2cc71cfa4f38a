import type { TraceStatus } from '../../model/values';
import type { ChangedFile, RunRow } from './row';

/** What a row can answer by itself. A run must fit every part. */
export interface RunFilter {
  /** It was at work at or after this time. Without a clock, its file's time counts. */
  sinceMs?: number;
  /** A part of the name of any of its models. */
  model?: string;
  status?: TraceStatus;
  /** It wrote, edited or deleted this file, or one in this folder. */
  changed?: string;
}

const UNIT_MS: Record<string, number> = { m: 60_000, h: 3_600_000, d: 86_400_000, w: 604_800_000 };

/** Takes "30m", "12h", "7d", "2w" or an ISO date, which is local unless it names a zone. Null for anything else. */
export function parseSince(text: string, nowMs: number): number | null {
  const [, count, unit = ''] = /^(\d+(?:\.\d+)?) ?([mhdw])$/.exec(text) ?? [];
  if (count) return nowMs - Number(count) * (UNIT_MS[unit] ?? NaN);
  const ms = /^\d{4}-\d\d-\d\d/.test(text) ? Date.parse(text.length === 10 ? `${text}T00:00` : text) : NaN;
  return Number.isNaN(ms) ? null : ms;
}

/** With a slash at each end, so that only whole names match. Windows spells a drive in either case. */
function comparable(path: string): string {
  const slashed = path.replaceAll('\\', '/').replace(/^[A-Z]:/, (drive) => drive.toLowerCase());
  return `/${slashed}/`.replace(/\/(?:\.?\/)+/g, '/');
}

/** Either path may be relative to a folder that is not known, so then their ends decide. */
export function changeOf({ changed }: RunRow, path: string): ChangedFile | undefined {
  const isAbsolute = (each: string): boolean => /^(?:[a-z]:)?[/\\]/i.test(each);
  const wanted = comparable(path);
  return changed.find(({ file }) => {
    const own = comparable(file);
    if (!isAbsolute(path)) return own.includes(wanted);
    return isAbsolute(file) ? own.startsWith(wanted) : wanted.endsWith(own);
  });
}

/** Fold first: a filter may leave out the run that another is a copy of. It also applies a `RunQuestion`'s answers. */
export function filterRuns(rows: readonly RunRow[], { sinceMs, model, status, changed }: RunFilter): RunRow[] {
  const part = model?.toLowerCase();
  return rows.filter(
    (row) =>
      row.match !== null &&
      (sinceMs === undefined || (row.endedMs ?? row.startedMs ?? row.modifiedMs) >= sinceMs) &&
      (part === undefined || row.models.some((name) => name.toLowerCase().includes(part))) &&
      (status === undefined || row.status === status) &&
      (changed === undefined || changeOf(row, changed) !== undefined),
  );
}
