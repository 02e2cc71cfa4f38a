// The screen shows a text as Markdown, as a diff or in part, so a match is known there by the words around it.
import type { SearchMatch } from '../../core/views/search-match';

export type Context = Pick<SearchMatch, 'before' | 'after'>;

/** This many equal letters around two matches are taken as proof that they are the same. */
const PROOF_LETTERS = 10;

function letters(text: string): string[] {
  return text.match(/[\p{L}\p{N}]/gu) ?? [];
}

function commonStart(a: string[], b: string[]): number {
  const length = a.findIndex((letter, index) => letter !== b[index]);
  return length < 0 ? a.length : length;
}

/** Which of the matches on screen in a row is `wanted`, or -1 if it is not among them. */
export function indexOfCurrent(shown: Context[], wanted: Context & { occurrence: number }): number {
  const [before, after] = [letters(wanted.before).reverse(), letters(wanted.after)];
  const scores = shown.map(
    (each) => commonStart(before, letters(each.before).reverse()) + commonStart(after, letters(each.after)),
  );
  const best = Math.max(Math.min(PROOF_LETTERS, before.length + after.length), ...scores);
  const equals = scores.flatMap((score, index) => (score === best ? [index] : []));
  const distance = (index: number): number => Math.abs(index - wanted.occurrence);
  return equals.sort((a, b) => distance(a) - distance(b))[0] ?? -1;
}
