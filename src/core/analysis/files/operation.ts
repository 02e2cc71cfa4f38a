import type { Call } from '../../model/events';
import { type FileChange, recordedChanges } from '../../model/file-changes';
import { readToolUse, type Replacement, type ToolAction } from '../tools';
import { type Hunk, hunksOf, parsePatch } from './patch';

/** What one call does to one path. */
export type Operation = {
  path: string;
  /** What the tool reported of a write or an edit, which tells more than its arguments. */
  reported?: FileChange;
} & (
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

export function operationsOfAction(action: ToolAction, recorded: FileChange[]): Operation[] {
  const [reported] = recorded;
  if (action.kind === 'read') return [action];
  if (action.kind === 'edit') return [{ ...action, reported }];
  if (action.kind === 'write')
    return [{ ...action, reported, content: reported?.after ?? action.content, isNew: reported?.kind === 'add' }];
  const changes = reported || action.kind !== 'patch' ? recorded : parsePatch(action.patch, action.path);
  return changes.flatMap(operationsOfChange);
}

export function operationsOf(call: Call): Operation[] {
  return operationsOfAction(readToolUse(call).action, recordedChanges(call)).filter(({ path }) => path !== '');
}
