// Reads the two kinds of patch that agents write: the `*** Begin Patch` envelope, and unified diffs.
// Models miscount the lines of a hunk, which the `diff` package refuses, so the counts are not used.
import { type Hunk, type Operation, textOfLines } from './operation';

interface FilePatch {
  verb: string;
  path: string;
  movedTo: string | null;
  lines: string[];
}

function hunksOf(lines: readonly string[]): Hunk[] {
  const hunks: Hunk[] = [];
  const open = (): Hunk => {
    const hunk: Hunk = { before: [], after: [], anchors: [], line: null, atEnd: false };
    hunks.push(hunk);
    return hunk;
  };
  const hasLines = ({ before, after }: Hunk): boolean => before.length + after.length > 0;
  let hunk = open();
  for (const line of lines) {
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

function envelopeFiles(lines: readonly string[]): FilePatch[] {
  const files: FilePatch[] = [];
  for (const line of lines) {
    const [, verb, path] = /^\*\*\* (Add|Update|Delete) File: (.+)/.exec(line) ?? [];
    const file = files.at(-1);
    if (verb && path) files.push({ verb, path: path.trim(), movedTo: null, lines: [] });
    else if (file && line.startsWith('*** Move to: ')) file.movedTo = line.slice('*** Move to: '.length).trim();
    else if (!line.startsWith('*** End Patch')) file?.lines.push(line);
  }
  return files;
}

function unifiedFiles(lines: readonly string[], namedPath: string | null): FilePatch[] {
  const files: FilePatch[] = [];
  const pathIn = (heading: string): string => heading.slice(4).split('\t', 1)[0]?.trim() ?? '';
  for (let index = 0; index < lines.length; index++) {
    const [line = '', next = '', third = ''] = lines.slice(index, index + 3);
    if (line.startsWith('--- ') && next.startsWith('+++ ') && third.startsWith('@@')) {
      const [from, to] = [pathIn(line), pathIn(next)];
      const verb = from === '/dev/null' ? 'Add' : to === '/dev/null' ? 'Delete' : 'Update';
      const isGit = /^(?:a\/|\/dev\/null)/.test(from) && /^(?:b\/|\/dev\/null)/.test(to);
      const [source, target] = isGit ? [from.slice(2), to.slice(2)] : [from, to];
      const isMove = isGit && verb === 'Update' && source !== target;
      files.push({
        verb,
        path: verb === 'Delete' || isMove ? source : target,
        movedTo: isMove ? target : null,
        lines: [],
      });
      index++;
    } else files.at(-1)?.lines.push(line);
  }
  if (namedPath === null || files.length > 1) return files;
  // A tool that takes the path apart may spell it otherwise in the diff, or leave it out.
  const hasHunks = lines.some((line) => line.startsWith('@@'));
  return [{ verb: 'Update', movedTo: null, lines: hasHunks ? [...lines] : [], ...files[0], path: namedPath }];
}

function operationsOf({ verb, path, movedTo, lines }: FilePatch): Operation[] {
  const hunks = hunksOf(lines.slice(0, lines.findLastIndex(Boolean) + 1));
  const whole = (side: 'before' | 'after'): string | null =>
    hunks.length > 0 ? textOfLines(hunks.flatMap((hunk) => hunk[side])) : null;
  if (verb === 'Add') return [{ kind: 'write', path, content: whole('after'), isNew: true }];
  if (verb === 'Delete') return [{ kind: 'delete', path, content: whole('before'), movedTo: null }];
  if (movedTo === null || movedTo === path) return [{ kind: 'patch', path, hunks, movedFrom: null }];
  return [
    { kind: 'patch', path: movedTo, hunks, movedFrom: path },
    { kind: 'delete', path, content: null, movedTo },
  ];
}

export function readPatch(patch: string, namedPath: string | null): Operation[] {
  const lines = patch.split(/\r?\n/);
  const enveloped = envelopeFiles(lines);
  return (enveloped.length > 0 ? enveloped : unifiedFiles(lines, namedPath)).flatMap(operationsOf);
}
