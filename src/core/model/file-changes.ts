import { amend, type Call } from './events';
import { type Origin, refOf } from './inputs';

/** What a call did to one file. What the trace does not record is left out. */
export interface FileChange {
  kind: 'add' | 'update' | 'delete';
  path: string;
  movedTo?: string;
  /** The whole file. */
  before?: string;
  after?: string;
  /** The hunks, of a unified diff or of `apply_patch`, with no heading that names the file. */
  diff?: string;
}

const PATCH_VERBS = { add: 'Add', update: 'Update', delete: 'Delete' };

/** `changes` must decode to `FileChange[]`. They outrank what the call's arguments say. */
export function recordChanges(call: Call, changes: Origin): void {
  amend(call, { changes: refOf(changes) });
}

export function recordedChanges({ extra }: Call): FileChange[] {
  return (extra?.changes?.file.read(extra.changes) as FileChange[] | undefined) ?? [];
}

/** Readable arguments for a call that has only its changes, in the form that `apply_patch` takes. */
export function patchText(changes: readonly FileChange[]): string {
  const lines = changes.flatMap(({ kind, path, movedTo, before, after, diff }) => [
    `*** ${PATCH_VERBS[kind]} File: ${path}`,
    movedTo && `*** Move to: ${movedTo}`,
    diff?.replace(/\n$/, '') ?? (after ?? before)?.trimEnd().replace(/^/gm, kind === 'delete' ? '-' : '+'),
  ]);
  return ['*** Begin Patch', ...lines.filter(Boolean), '*** End Patch'].join('\n');
}
