// Gathers what is to be taken out, put in and rewritten, and only then makes byte edits of it: which comma goes with
// an element depends on what becomes of its neighbours.
import { readRange, type Span } from '../../source/bytes';
import type { Edit } from '../../source/edited';
import type { SourceFile } from '../../source/file';
import { Scanner } from '../../source/scanner';
import { Spot } from './spot';

/** A new value, or one that moves and keeps its bytes. A member of an object has a `key`. */
export interface Addition {
  key?: string;
  value: unknown;
}

const MARGIN_BYTES = 256;

export class Draft {
  private readonly rewrites: Edit[] = [];
  private readonly dropped = new Set<Spot>();
  /** By holder, then by the index of the child that they go ahead of. */
  private readonly additions = new Map<Spot, Map<number, Addition[]>>();
  private readonly lineBreak: string;

  constructor(private readonly file: SourceFile) {
    const end = new Scanner(file.bytes).lineEnd(0);
    this.lineBreak = /\r?\n$|\r$/.exec(file.text({ start: Math.max(0, end - 1), end: end + 1 }))?.[0] ?? '\n';
  }

  rewrite({ start, end }: Span, text: string): void {
    this.rewrites.push({ start, end, bytes: Buffer.from(text) });
  }

  replace(spot: Spot, value: unknown): void {
    this.rewrite(spot, this.layOut(value, spot));
  }

  breakLineAt(offset: number): void {
    this.rewrite({ start: offset, end: offset }, this.lineBreak);
  }

  drop(spot: Spot): void {
    this.dropped.add(spot);
  }

  isDropped(spot: Spot): boolean {
    return spot.lineage.some((one) => this.dropped.has(one));
  }

  /** Whether a list or an object is left with nothing. */
  isEmptied(holder: Spot): boolean {
    return !this.additions.has(holder) && holder.children().every((child) => this.dropped.has(child));
  }

  insert(holder: Spot, index: number, addition: Addition): void {
    const byIndex = this.additions.get(holder) ?? new Map<number, Addition[]>();
    this.additions.set(holder, byIndex.set(index, [...(byIndex.get(index) ?? []), addition]));
  }

  insertAfter(spot: Spot, value: unknown): void {
    if (spot.holder) return this.insert(spot.holder, spot.index + 1, { value });
    const lead = Buffer.from(this.lineBreak + (this.indentAt(spot.start) ?? ''));
    const bytes = Buffer.concat([lead, this.bytesOf({ value }, spot)]);
    this.rewrites.push({ start: spot.end, end: spot.end, bytes });
  }

  /** Takes out a stretch, and its line if no more than its comma is left on it. */
  cutLine({ start, end }: Span): void {
    const indent = this.indentAt(start);
    const rest = /^[ \t,]*(?:\r?\n|\r|$)/.exec(this.file.text({ start: end, end: end + MARGIN_BYTES }))?.[0];
    const isAlone = indent !== null && rest !== undefined;
    this.rewrite(isAlone ? { start: start - indent.length, end: end + rest.length } : { start, end }, '');
  }

  /** In order. One that lies inside another, as in a record that is dropped, is left out. */
  edits(): Edit[] {
    const holders = new Set(this.additions.keys());
    for (const spot of this.dropped) {
      if (spot.holder) holders.add(spot.holder);
      else this.cutLine(spot);
    }
    for (const holder of holders) this.rearrange(holder);
    // Of those that start together, insertions come first, and then the longest.
    const rank = ({ start, end }: Edit): number => (start === end ? Number.MAX_SAFE_INTEGER : end);
    const edits: Edit[] = [];
    for (const edit of this.rewrites.sort((a, b) => a.start - b.start || rank(b) - rank(a)))
      if (edit.start >= (edits.at(-1)?.end ?? 0)) edits.push(edit);
    return edits;
  }

  private rearrange(holder: Spot): void {
    const children = holder.children();
    const [first, second] = children;
    const lastKept = children.findLast((child) => !this.dropped.has(child));
    const isBeforeKept = (index: number): boolean => index <= (lastKept?.index ?? -1);
    for (const child of children.filter((one) => this.dropped.has(one))) {
      const [before, after] = [children[child.index - 1], children[child.index + 1]];
      const start = isBeforeKept(child.index) || !before ? child.opening : before.end;
      this.rewrite({ start, end: isBeforeKept(child.index) && after ? after.opening : child.end }, '');
    }

    const indent = first ? this.indentAt(first.opening) : null;
    const between = first && second ? this.file.text({ start: first.end, end: second.opening }) : '';
    const comma = Buffer.from(
      /^\s*,\s*$/.test(between) ? between : `,${indent === null ? '' : this.lineBreak + indent}`,
    );
    let isAlone = !lastKept;
    for (const [index, additions] of [...(this.additions.get(holder) ?? [])].sort(([a], [b]) => a - b)) {
      const next = isBeforeKept(index) ? children[index] : undefined;
      const start = next?.opening ?? lastKept?.end ?? first?.opening ?? holder.start + 1;
      for (const addition of additions) {
        const bytes = this.bytesOf(addition, lastKept ?? first);
        this.rewrites.push({
          start,
          end: start,
          bytes: Buffer.concat(next ? [bytes, comma] : isAlone ? [bytes] : [comma, bytes]),
        });
        isAlone = false;
      }
    }
  }

  private bytesOf({ key, value }: Addition, sibling: Spot | undefined): Buffer {
    if (value instanceof Spot) return readRange(this.file.bytes, value.start, value.end);
    const colon = sibling && /:\s$/.test(this.file.text({ start: sibling.opening, end: sibling.start })) ? ': ' : ':';
    return Buffer.from((key === undefined ? '' : JSON.stringify(key) + colon) + this.layOut(value, sibling));
  }

  /** On one line, unless its sibling is spread over several. */
  private layOut(value: unknown, sibling: Spot | undefined): string {
    const member = sibling?.child(0);
    const [outer, inner] = sibling && member ? [this.indentAt(sibling.opening), this.indentAt(member.opening)] : [];
    const step = typeof outer === 'string' && inner ? inner.slice(outer.length) : '';
    const plain = (_: string, part: unknown): unknown => (part instanceof Spot ? part.value : part);
    return JSON.stringify(value, plain, step).replaceAll('\n', this.lineBreak + (outer ?? ''));
  }

  /** Null if something else comes before it on its line. */
  private indentAt(offset: number): string | null {
    const start = Math.max(0, offset - MARGIN_BYTES);
    const before = (start === 0 ? '\n' : '') + this.file.text({ start, end: offset });
    return /[\r\n]([ \t]*)$/.exec(before)?.[1] ?? null;
  }
}
