import { inlinePieces } from './inline';
import { type ProsePiece, type Shape, span } from './pieces';
import { tableAt } from './table';

const FENCE = /^\s*(?<fence>`{3,}|~~~)(?<language>[\w+#.-]*)(?<more>[^`~^]*)$/;
const ITEM_SIGN = /^ {0,24}(?:[-+*>]|\d{1,4}[.)]) {1,3}(?=\S)/;
/** One `#` also starts a comment, so it needs a capital and a blank line after it. */
const HEADING = /^(?:#{2,6} (?=\S)|# (?=\P{Ll}))/u;
const LINE_OF_CODE = /^(?: {4}|\t|\$ |#!)|(?:\{|[)\]}"'`];|^\})\s*$/;

interface Found {
  block: Shape;
  /** The line after it. */
  end: number;
}

const isBlank = (line = ''): boolean => line.trim() === '';

/** Reads lines, each with its line feed, into blocks. */
class Blocks {
  private readonly mark: 'mark' | 'faint';

  constructor(
    private readonly lines: string[],
    private readonly isTyped: boolean,
  ) {
    this.mark = isTyped ? 'faint' : 'mark';
  }

  *all(): Iterable<ProsePiece> {
    const { lines } = this;
    let paragraph: string[] = [];
    for (let at = 0; at <= lines.length;) {
      const line = lines[at] ?? '';
      const found = this.fence(at) ?? this.heading(at) ?? this.table(at) ?? this.item(at);
      if (paragraph.length > 0 && (found || isBlank(line))) {
        yield this.paragraph(paragraph);
        paragraph = [];
      }
      if (found) yield found.block;
      else if (!isBlank(line)) paragraph.push(line);
      else if (line !== '') yield line;
      at = found?.end ?? at + 1;
    }
  }

  private text(start: number, end: number): string {
    return this.lines.slice(start, end).join('');
  }

  private paragraph(lines: string[]): Shape {
    const text = lines.join('');
    return lines.some((line) => LINE_OF_CODE.test(line))
      ? { tag: 'p', role: 'verbatim', children: [text] }
      : { tag: 'p', children: inlinePieces(text, this.mark) };
  }

  /** One that is never closed runs to the end, as in a text that was cut short. */
  private fence(start: number): Found | null {
    const opening = this.lines[start] ?? '';
    const { fence, language, more } = FENCE.exec(opening)?.groups ?? {};
    if (fence === undefined) return null;
    const closing = new RegExp(`^\\s*${fence.charAt(0)}{${fence.length},}\\s*$`);
    let end = start + 1;
    while (end < this.lines.length && !closing.test(this.lines[end] ?? '')) end++;
    // An opening line that says more than a language may name a file.
    const children = [
      span(isBlank(more) && !/[.#]/.test(language ?? '') ? 'syntax' : 'faint', opening),
      this.text(start + 1, end),
      span('syntax', this.text(end, end + 1)),
    ];
    return { block: { tag: 'pre', language, children }, end: Math.min(end + 1, this.lines.length) };
  }

  private heading(at: number): Found | null {
    const line = this.lines[at] ?? '';
    const [sign] = HEADING.exec(line) ?? [];
    if (!sign || (sign === '# ' && !(isBlank(this.lines[at - 1]) && isBlank(this.lines[at + 1])))) return null;
    const children = [span('faint', sign), ...inlinePieces(line.slice(sign.length), this.mark)];
    return { block: { tag: 'p', role: sign.length <= 3 ? 'title' : 'heading', children }, end: at + 1 };
  }

  private table(start: number): Found | null {
    const table = tableAt(this.lines, start);
    if (!table || !this.isTyped) return table;
    return { ...table, block: { tag: 'p', role: 'verbatim', children: [this.text(start, table.end)] } };
  }

  /** A line of a list or a quotation keeps its own sign or number, as it may be a diff's or a prompt's. */
  private item(start: number): Found | null {
    const [sign] = ITEM_SIGN.exec(this.lines[start] ?? '') ?? [];
    if (!sign) return null;
    const indent = ' '.repeat(sign.length);
    const contentOf = (line = ''): ProsePiece[] => {
      const content = line.slice(sign.length);
      return LINE_OF_CODE.test(content.replace(/`;\s*$/, '')) ? [content] : inlinePieces(content, this.mark);
    };
    const continues = (line = ''): boolean =>
      line.startsWith(indent) && !isBlank(line) && !ITEM_SIGN.test(line) && !FENCE.test(line);
    const lines = [[span('sign', sign), ...contentOf(this.lines[start])]];
    let end = start + 1;
    for (; continues(this.lines[end]); end++) lines.push([span('syntax', indent), ...contentOf(this.lines[end])]);
    return { block: { tag: 'p', role: 'item', hang: sign.length, children: lines.flat() }, end };
  }
}

/** What a person typed is often pasted code, so with `isTyped` it keeps its backticks, stars and bars in sight. */
export function proseOf(text: string, isTyped = false): ProsePiece[] {
  return [...new Blocks(text.split(/(?<=\n)/), isTyped).all()];
}
