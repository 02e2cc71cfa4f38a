// Reads the two kinds of patch that agents write: the `*** Begin Patch` envelope, and unified diffs.
// Models miscount the lines of a hunk, which the `diff` package refuses, so the counts are not used.
import type { FileChange } from '../../model/file-changes';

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

export function hunksOf(diff: string): Hunk[] {
  const hunks: Hunk[] = [];
  const open = (): Hunk => {
    const hunk: Hunk = { before: [], after: [], anchors: [], line: null, atEnd: false };
    hunks.push(hunk);
    return hunk;
  };
  const hasLines = ({ before, after }: Hunk): boolean => before.length + after.length > 0;
  const lines = diff.split(/\r?\n/);
  let hunk = open();
  for (const line of lines.slice(0, lines.findLastIndex(Boolean) + 1)) {
    if (line.startsWith('@@')) {
      if (hasLines(hunk)) hunk = open();
      const [, start, length] = /^@@ -(\d+)(?:,(\d+))? \+/.exec(line) ?? [];
      // An empty range names the line before it.
      if (start) hunk.line = Math.max(0, Number(start) - (length === '0' ? 0 : 1));
      else if (line.slice(2).trim()) hunk.anchors.push(line.slice(2).trim());
    } else if (line === '*** End of File') hunk.atEnd = true;
    else {
      if (/^(?:[ -]|$)/.test(line)) hunk.before.push(line.slice(1));
      if (/^(?:[ +]|$)/.test(line)) hunk.after.push(line.slice(1));
    }
  }
  return hunks.filter(hasLines);
}

/** The hunks that lead back from the new text to the old. */
export function reversed(hunks: readonly Hunk[]): Hunk[] {
  let shift = 0;
  return hunks.map(({ before, after, line, ...rest }) => {
    const undoing = { ...rest, before: after, after: before, line: line === null ? null : line + shift };
    shift += after.length - before.length;
    return undoing;
  });
}

type Diffed = FileChange & { diff: string };

function envelopeChanges(lines: readonly string[]): Diffed[] {
  const changes: Diffed[] = [];
  for (const line of lines) {
    const [, verb, path] = /^\*\*\* (Add|Update|Delete) File: (.+)/.exec(line) ?? [];
    const last = changes.at(-1);
    if (verb && path) changes.push({ kind: verb.toLowerCase() as FileChange['kind'], path: path.trim(), diff: '' });
    else if (last && line.startsWith('*** Move to: ')) last.movedTo = line.slice('*** Move to: '.length).trim();
    else if (last && !line.startsWith('*** End Patch')) last.diff += `${line}\n`;
  }
  return changes;
}

function unifiedChanges(lines: readonly string[]): Diffed[] {
  const changes: Diffed[] = [];
  const pathIn = (heading: string): string => heading.slice(4).split('\t', 1)[0]?.trim() ?? '';
  for (let index = 0; index < lines.length; index++) {
    const [line = '', next = '', third = ''] = lines.slice(index, index + 3);
    const last = changes.at(-1);
    if (line.startsWith('--- ') && next.startsWith('+++ ') && third.startsWith('@@')) {
      const [from, to] = [pathIn(line), pathIn(next)];
      const kind = from === '/dev/null' ? 'add' : to === '/dev/null' ? 'delete' : 'update';
      const isGit = /^(?:a\/|\/dev\/null)/.test(from) && /^(?:b\/|\/dev\/null)/.test(to);
      const [source, target] = isGit ? [from.slice(2), to.slice(2)] : [from, to];
      const movedTo = isGit && kind === 'update' && source !== target ? target : undefined;
      changes.push({ kind, path: kind === 'delete' || movedTo ? source : target, movedTo, diff: '' });
      index++;
    } else if (last) last.diff += `${line}\n`;
  }
  return changes;
}

/** `namedPath` is for a tool that takes the path as an argument: its diff may spell it otherwise, or leave it out. */
export function parsePatch(patch: string, namedPath: string | null): FileChange[] {
  const lines = patch.split(/\r?\n/);
  const enveloped = envelopeChanges(lines);
  if (enveloped.length > 0) return enveloped;
  const changes = unifiedChanges(lines);
  if (namedPath === null || changes.length > 1) return changes;
  return [{ kind: 'update', diff: /^@@/m.test(patch) ? patch : '', ...changes[0], path: namedPath }];
}
