import { countWhile } from '../../lists';
import { entryOf, type SourceFile, type ValueSpan } from '../../source/file';
import type { Key } from '../../source/node';
import type { Outline } from '../../source/outline';

/** A value in a file that knows what holds it, so that it can be taken out or given a neighbour. One object a place. */
export class Spot {
  readonly start: number;
  readonly end: number;
  /** Where its name starts, or else its value. */
  readonly opening: number;
  private readonly known = new Map<number, Spot>();
  private scanned: Outline | null | undefined;

  constructor(
    readonly file: SourceFile,
    { start, end, keyStart }: ValueSpan,
    /** Null for a record of a log, and for a document. */
    readonly holder: Spot | null = null,
    readonly index = 0,
  ) {
    [this.start, this.end, this.opening] = [start, end, keyStart ?? start];
  }

  get outline(): Outline | null {
    return (this.scanned ??= this.file.outlineOf(this));
  }

  get key(): Key {
    return this.holder?.outline?.keys[this.index] ?? this.index;
  }

  get length(): number {
    return this.outline?.starts.length ?? 0;
  }

  get value(): unknown {
    return this.file.stored(this.file.refTo(this.start, this.end));
  }

  /** From the outermost value down to this one. */
  get lineage(): Spot[] {
    return [...(this.holder?.lineage ?? []), this];
  }

  child(index: number): Spot | undefined {
    const span = this.outline && entryOf(this.outline, index);
    if (span && !this.known.has(index)) this.known.set(index, new Spot(this.file, span, this, index));
    return this.known.get(index);
  }

  children(): Spot[] {
    return Array.from({ length: this.length }, (_, index) => this.child(index) ?? []).flat();
  }

  at(...[key, ...deeper]: Key[]): Spot | undefined {
    if (key === undefined) return this;
    const { outline } = this;
    const index = typeof key === 'string' ? outline?.keys.lastIndexOf(key) : outline?.isArray ? key : undefined;
    return this.child(index ?? -1)?.at(...deeper);
  }

  /** The innermost value that holds a byte, or the outermost that starts there. */
  around(offset: number): Spot {
    if (offset === this.start || !this.outline) return this;
    const child = this.child(countWhile(this.outline.starts, (start) => start <= offset) - 1);
    return child && offset < child.end ? child.around(offset) : this;
  }
}
