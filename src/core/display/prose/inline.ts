import { type ProsePiece, type Shape, span } from './pieces';

/** Repeats are bounded, so that a line of open marks takes linear time. */
export const CODE_SPAN = /(?<!`)(?<ticks>`{1,3})(?!`)(?<code>.{1,500}?)(?<!`)\k<ticks>(?!`)/;
const STRONG =
  /(?<![\w)\]*/\\.])\*\*(?![\s*/])(?<strong>(?:[^*`\n]|`[^`\n]{1,500}`|\*(?!\*)){1,500})(?<![\s/*])\*\*(?![\w*/])/;
const EMPHASIS = /(?<!\S)\*(?<emphasis>\p{L}[^*`\n]{0,200})(?<![\s/.])\*(?=[.,;:!?]?(?:\s|$))/u;
const LINK = /(?<![\w)\]])\[(?<label>[^[\]\n]{1,200})\]\((?<target>[^\s()]{0,500}[/.][^\s()]{0,500})\)/;
const MARKUP = new RegExp([CODE_SPAN, STRONG, EMPHASIS, LINK].map(({ source }) => source).join('|'), 'gu');

/** Backticks after these are a shell's or a template's: x=`date`, f(`a`), sql`select`. */
const BEFORE_BACKTICKS_OF_CODE = /(?:[\w=$\\]|\w\(|= )$/;

function shapeOf(match: RegExpExecArray, mark: 'mark' | 'faint'): ProsePiece[] {
  const { ticks = '', code, strong, emphasis, label = '', target = '' } = match.groups ?? {};
  const between = (tag: Shape['tag'], edge: Shape, children: ProsePiece[]): ProsePiece[] => [
    edge,
    { tag, children },
    edge,
  ];
  if (code !== undefined) {
    const { input, index } = match;
    if (BEFORE_BACKTICKS_OF_CODE.test(input.slice(Math.max(0, index - 2), index))) return [match[0]];
    const endsInsideWord = /\w/.test(input.charAt(index + match[0].length));
    return between('code', span(endsInsideWord ? 'faint' : mark, ticks), [code]);
  }
  if (strong !== undefined) return between('strong', span(mark, '**'), inlinePieces(strong, mark));
  // `*test*` is as likely a glob, so its stars stay.
  if (emphasis !== undefined) return between('em', span('faint', '*'), [emphasis]);
  return [
    span('faint', '['),
    { tag: 'span', role: 'link', children: inlinePieces(label, mark) },
    span('faint', `](${target})`),
  ];
}

/**
 * Paired backticks and double stars that stand at the edges of words become `mark`. Search relies on that:
 * a word as it reads is always a word as it is stored.
 */
export function inlinePieces(text: string, mark: 'mark' | 'faint'): ProsePiece[] {
  const pieces: ProsePiece[] = [];
  let end = 0;
  for (const match of text.matchAll(MARKUP)) {
    pieces.push(text.slice(end, match.index), ...shapeOf(match, mark));
    end = match.index + match[0].length;
  }
  pieces.push(text.slice(end));
  return pieces.filter((piece) => piece !== '');
}
