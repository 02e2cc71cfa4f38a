// Two texts as side-by-side rows, bounded in size whatever the texts are.
import { diffWordsWithSpace } from 'diff';
import { clip, headOf, inert, tailOf } from '../display/text';
import { align, numbering } from './align';
import type { Both, DiffRow, WordRun } from './types';

const CONTEXT_LINES = 2;
const MAX_ROWS = 80;
const MAX_CHARS = 16_000;
const MAX_LINE_CHARS = 1500;
const MAX_WORD_EDITS = 300;
/** In lines that share less than this, marking words would mark nearly all of them. */
const MIN_SHARED = 0.3;
/** How much of a long line's common start is kept before its first difference. */
const LEAD_CHARS = 80;

interface Line {
  key: number;
  text: string;
}

const whole = (text: string): WordRun[] => [{ text, isChanged: false }];

/** Cuts long lines so that their first difference stays in view. */
function aroundDifference({ a, b }: Both<string>): Both<string> {
  if (Math.max(a.length, b.length) <= MAX_LINE_CHARS) return { a, b };
  let common = 0;
  while (common < a.length && a[common] === b[common]) common++;
  const skipped = Math.max(0, common - LEAD_CHARS);
  const cut = (text: string): string =>
    clip(skipped ? `…${tailOf(text, text.length - skipped)}` : text, MAX_LINE_CHARS);
  return { a: cut(a), b: cut(b) };
}

function markWords(lines: Both<string>): Both<WordRun[]> {
  const cut = aroundDifference(lines);
  const [a, b] = [inert(cut.a), inert(cut.b)];
  const changes = diffWordsWithSpace(a, b, { maxEditLength: MAX_WORD_EDITS }) ?? [];
  const visible = (text: string): number => text.replace(/\s/g, '').length;
  const shared = changes.reduce((sum, { added, removed, value }) => sum + (added || removed ? 0 : visible(value)), 0);
  if (changes.length === 0 || 2 * shared < MIN_SHARED * (visible(a) + visible(b))) return { a: whole(a), b: whole(b) };
  return {
    a: changes.filter(({ added }) => !added).map(({ value, removed }) => ({ text: value, isChanged: removed })),
    b: changes.filter(({ removed }) => !removed).map(({ value, added }) => ({ text: value, isChanged: added })),
  };
}

function rowOf({ a, b }: Both<Line | null>): DiffRow {
  const shown = (line: Line): string => inert(clip(line.text, MAX_LINE_CHARS));
  if (!a || !b) return { kind: 'changed', a: a && whole(shown(a)), b: b && whole(shown(b)) };
  return a.key === b.key
    ? { kind: 'same', text: shown(a) }
    : { kind: 'changed', ...markWords({ a: a.text, b: b.text }) };
}

/** Any two lines may stand opposite each other, and those that start alike are preferred. */
function lineLikeness(a: Line, b: Line): number {
  const limit = Math.min(a.text.length, b.text.length, 20);
  let common = 0;
  while (common < limit && a.text[common] === b.text[common]) common++;
  return 20 + common;
}

/** A null text is one that its side lacks. Lines with equal `normalised` forms count as equal. */
export function textDiff(
  texts: Both<string | null>,
  normalised: Both<(line: string) => string> = { a: String, b: String },
): { rows: DiffRow[]; isCut: boolean } {
  const numberOf = numbering();
  const linesOf = (text: string | null, normalise: (line: string) => string): Line[] =>
    text?.split('\n').map((line) => ({ key: numberOf(normalise(line)), text: line.replace(/\r$/, '') })) ?? [];
  // A final line break that both have is no line of its own.
  const endAlike = [texts.a, texts.b].every((text) => text === null || text.endsWith('\n'));
  const trimmed = (text: string | null): string | null => (text && endAlike ? headOf(text, text.length - 1) : text);
  const pairs = align(linesOf(trimmed(texts.a), normalised.a), linesOf(trimmed(texts.b), normalised.b), lineLikeness);

  const differs = pairs.map(({ a, b }) => a?.key !== b?.key);
  const rows: DiffRow[] = [];
  let chars = 0;
  let isCut = false;
  for (const [index, pair] of pairs.entries()) {
    const last = rows.at(-1);
    if (!differs.slice(Math.max(0, index - CONTEXT_LINES), index + CONTEXT_LINES + 1).includes(true)) {
      if (last?.kind === 'skipped') last.lines++;
      else rows.push({ kind: 'skipped', lines: 1 });
      continue;
    }
    if (rows.length >= MAX_ROWS || chars > MAX_CHARS) return { rows, isCut: true };
    const longest = Math.max(pair.a?.text.length ?? 0, pair.b?.text.length ?? 0);
    isCut ||= longest > MAX_LINE_CHARS;
    chars += Math.min(longest, MAX_LINE_CHARS);
    rows.push(rowOf(pair));
  }
  return { rows, isCut };
}
