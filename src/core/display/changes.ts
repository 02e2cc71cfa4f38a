import type { Extent } from '../views/files/replay';

/** What must be said beside a change that the trace tells only in part. */
export const EXTENT_WORDS: Record<Extent, string | null> = {
  whole: null,
  'after-only': 'earlier content unknown',
  excerpt: 'changed lines only; the rest is unknown',
  diverged: 'changed lines only; the file had changed in a way that the trace does not record',
};

/** A path's last name, and the folder before it. Traces come from any system. */
export function splitPath(path: string): { folder: string; name: string } {
  const trimmed = path.slice(0, -1);
  const start = Math.max(trimmed.lastIndexOf('/'), trimmed.lastIndexOf('\\')) + 1;
  return { folder: path.slice(0, start > 1 ? start - 1 : start), name: path.slice(start) };
}
