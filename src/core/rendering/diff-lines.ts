import { diffArrays } from 'diff';

export interface DiffLine {
  kind: 'added' | 'removed' | 'same' | 'heading';
  text: string;
}

/** The work of a diff grows with the square of its changes. Past this, all is shown as replaced. */
const MAX_CHANGED_LINES = 400;

function linesOf(text: string): string[] {
  return text === '' ? [] : text.replace(/\r?\n$/, '').split(/\r?\n/);
}

export function editLines(before: string, after: string): DiffLine[] {
  const [old, next] = [linesOf(before), linesOf(after)];
  const changes = diffArrays(old, next, { maxEditLength: MAX_CHANGED_LINES }) ?? [
    { value: old, added: false, removed: true },
    { value: next, added: true, removed: false },
  ];
  return changes.flatMap(({ value, added, removed }) =>
    value.map((text): DiffLine => ({ kind: added ? 'added' : removed ? 'removed' : 'same', text })),
  );
}

/** Reads a unified diff, or the `*** Begin Patch` form that Codex writes, without requiring either to be whole. */
export function patchLines(patch: string): DiffLine[] {
  return linesOf(patch).map((line, index, lines): DiffLine => {
    const namesFile =
      (line.startsWith('--- ') && lines[index + 1]?.startsWith('+++ ')) ||
      (line.startsWith('+++ ') && lines[index - 1]?.startsWith('--- '));
    if (namesFile || /^(?:@@|\*\*\* |diff |index )/.test(line)) return { kind: 'heading', text: line };
    if (line.startsWith('+')) return { kind: 'added', text: line.slice(1) };
    if (line.startsWith('-')) return { kind: 'removed', text: line.slice(1) };
    return { kind: 'same', text: line.replace(/^ /, '') };
  });
}

const PATCH_SIGNS = { added: '+', removed: '-', same: ' ', heading: '' };

export function patchText(lines: readonly DiffLine[]): string {
  return lines.map(({ kind, text }) => PATCH_SIGNS[kind] + text).join('\n');
}
