import type { Replacement } from '../tools';

/** Lines that a patch replaces, with their context. */
export interface Hunk {
  before: string[];
  after: string[];
  /** Lines to pass first, such as the heading of a function. */
  anchors: string[];
  /** Where a unified diff says that `before` starts, from 0. */
  line: number | null;
  atEnd: boolean;
}

/** What one call does to one path. */
export type Operation = { path: string } & (
  | { kind: 'read' }
  /** `isNew` where the call says that there was no such file; null content is not recorded. */
  | { kind: 'write'; content: string | null; isNew: boolean }
  | { kind: 'edit'; edits: Replacement[] }
  /** No hunks, and no move, where the trace names the file but not the change. */
  | { kind: 'patch'; hunks: Hunk[]; movedFrom: string | null }
  | { kind: 'delete'; content: string | null; movedTo: string | null }
);

export function textOfLines(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join('');
}
