import type { Call } from '../../model/events';
import { type FileChange, recordedChanges } from '../../model/file-changes';
import { type Replacement, readToolUse } from '../tools';
import { type Hunk, hunksOf, parsePatch } from './patch';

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

function operationsOfChange(change: FileChange): Operation[] {
  const { kind, path, movedTo = path, diff = '' } = change;
  const hunks = hunksOf(diff);
  const whole = (side: 'before' | 'after'): string | null =>
    change[side] ?? (hunks.length > 0 ? textOfLines(hunks.flatMap((hunk) => hunk[side])) : null);
  if (kind === 'add') return [{ kind: 'write', path, content: whole('after'), isNew: true }];
  if (kind === 'delete') return [{ kind: 'delete', path, content: whole('before'), movedTo: null }];
  if (movedTo === path) return [{ kind: 'patch', path, hunks, movedFrom: null }];
  return [
    { kind: 'patch', path: movedTo, hunks, movedFrom: path },
    { kind: 'delete', path, content: null, movedTo },
  ];
}

function statedOperations(call: Call): Operation[] {
  const { action } = readToolUse(call);
  switch (action.kind) {
    case 'read':
    case 'edit':
      return [action];
    case 'write':
      return [{ ...action, isNew: false }];
    case 'patch':
      return parsePatch(action.patch, action.path).flatMap(operationsOfChange);
    default:
      return [];
  }
}

export function operationsOf(call: Call): Operation[] {
  const recorded = recordedChanges(call).flatMap(operationsOfChange);
  return (recorded.length > 0 ? recorded : statedOperations(call)).filter(({ path }) => path !== '');
}
