import { CODE_SPAN, inlinePieces } from './inline';
import { type Alignment, type Shape, span } from './pieces';

/** A bar inside code or after a backslash belongs to its cell. */
const BAR = new RegExp(String.raw`${CODE_SPAN.source}|\\\||\|`, 'g');
const RULE_CELL = /^ *:?-+:? *$/;

/** What lies between a line's bars, if it has one at each end. */
function cellsOf(line = ''): string[] {
  if (!line.startsWith('|')) return [];
  const bars = [...line.matchAll(BAR)].filter(([text]) => text === '|').map(({ index }) => index);
  if (bars.at(-1) !== line.trimEnd().length - 1) return [];
  return bars.slice(1).map((bar, index) => line.slice((bars[index] ?? 0) + 1, bar));
}

function alignmentOf(rule = ''): Alignment | undefined {
  if (!rule.trim().endsWith(':')) return undefined;
  return rule.trim().startsWith(':') ? 'center' : 'right';
}

/** The table that starts at a line, and the line after it. A row with too many or too few cells ends it. */
export function tableAt(lines: string[], start: number): { block: Shape; end: number } | null {
  const width = cellsOf(lines[start]).length;
  const rules = width > 0 ? cellsOf(lines[start + 1]) : [];
  if (width === 0 || rules.length !== width || !rules.every((rule) => RULE_CELL.test(rule))) return null;

  function rowOf(tag: 'th' | 'td', line: string, following = ''): Shape {
    const cells = cellsOf(line).map((cell, column): Shape => {
      const children = [span('syntax', '|'), ...inlinePieces(cell, 'mark')];
      if (column === width - 1) children.push(span('syntax', line.slice(line.lastIndexOf('|')) + following));
      return { tag, role: alignmentOf(rules[column]), children };
    });
    return { tag: 'tr', children: cells };
  }

  let end = start + 2;
  while (cellsOf(lines[end]).length === width) end++;
  const head = rowOf('th', lines[start] ?? '', lines[start + 1]);
  const rows = lines.slice(start + 2, end).map((line) => rowOf('td', line));
  return { block: { tag: 'table', children: [{ tag: 'tbody', children: [head, ...rows] }] }, end };
}
