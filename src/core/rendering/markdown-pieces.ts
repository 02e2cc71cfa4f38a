// Markdown parsers take quadratic time on runs of markers, and recurse on nesting. Both are the trace's to choose,
// so text is parsed in bounded pieces, and a piece that looks like no prose is shown as it is.

const PIECE_CHARS = 4_000;
/** One block, such as a table or a fence, may run on this far. */
const MAX_PIECE_CHARS = 30_000;
/** Ordinary prose has a few dozen in a piece. */
const MAX_INLINE_MARKERS = 600;
const MAX_TABLE_BARS = 2_000;
const MAX_LINES = 600;
const FENCE = /^\s{0,12}(`{3,}|~{3,})/;
const DEEP_NESTING = /^(?:\s{0,8}(?:>|[-+*]\s|\d{1,9}[.)]\s)){7}|^\s{60,}(?:[-+*>]|\d{1,9}[.)])/;
const LONG_WORD = /(?:^|\s)\S{2000}/;

export interface Piece {
  text: string;
  parse: boolean;
}

/** Cuts at blank lines outside fences, and only before an unindented line, so that no block is cut in two. */
export function markdownPieces(text: string): Piece[] {
  const pieces: Piece[] = [];
  let lines: string[] = [];
  let prose: string[] = [];
  let chars = 0;
  let fence: string | null = null;

  function close(): void {
    pieces.push({ text: lines.join('\n'), parse: chars <= MAX_PIECE_CHARS && isTame(prose) });
    lines = [];
    prose = [];
    chars = 0;
  }

  for (const line of text.split('\n')) {
    if (fence === null && chars > PIECE_CHARS && lines.at(-1) === '' && /^\S/.test(line)) close();
    lines.push(line);
    chars += line.length + 1;
    const marker = FENCE.exec(line)?.[1];
    // An indented fence may end with its list item, so only what an unindented one holds is surely code.
    const mayBeProse = fence === null || /^\s/.test(fence);
    if (mayBeProse && line !== '') prose.push(line);
    if (marker === undefined) continue;
    const rest = line.trim().slice(marker.length);
    if (fence === null) fence = rest.includes('`') ? null : line.slice(0, line.indexOf(marker) + marker.length);
    else if (rest === '' && marker.startsWith(fence.trim()) && (mayBeProse || line.indexOf(marker) < 4)) fence = null;
  }
  close();
  return pieces;
}

function isTame(lines: string[]): boolean {
  if (lines.length > MAX_LINES || lines.some((line) => DEEP_NESTING.test(line) || LONG_WORD.test(line))) return false;
  const prose = lines.join('\n');
  const count = (pattern: RegExp): number => prose.match(pattern)?.length ?? 0;
  return count(/[*_~[\]]/g) <= MAX_INLINE_MARKERS && count(/\|/g) <= MAX_TABLE_BARS;
}
