// References would be a third of the index. So an event keeps its record's range once, and of each value in that
// record only the path, which all records share. The `Ref` is made again for whoever asks.
import { PagedList } from '../lists';
import type { Decoder } from '../source/decoders';
import type { SourceFile } from '../source/file';
import { JsonPath, type Ref } from '../source/node';
import { type Body, isRef } from './body';

/** A value that is derived from the one at a path. Like the path, it is one object for all records. */
class Derived {
  private static readonly known = new WeakMap<JsonPath, Map<Decoder, Derived>>();

  private constructor(
    readonly path: JsonPath,
    readonly decode: Decoder,
  ) {}

  static of(path: JsonPath, decode: Decoder): Derived {
    let known = this.known.get(path);
    if (!known) this.known.set(path, (known = new Map<Decoder, Derived>()));
    let derived = known.get(decode);
    if (!derived) known.set(decode, (derived = new Derived(path, decode)));
    return derived;
  }
}

export type Packed<T> = T | JsonPath | Derived;

/** A value that is stored elsewhere, or has a decoder made for it alone, stays as it is. */
export function pack<T extends Body | null>(body: T, file: SourceFile, start: number, end: number): Packed<T> {
  if (!isRef(body) || body.start !== start || body.end !== end || body.file !== file) return body;
  const { path, decode } = body;
  if (!decode) return path;
  return decode.args || decode.after ? body : Derived.of(path, decode);
}

export function unpack<T>(packed: Packed<T>, file: SourceFile, start: number, end: number): T | Ref {
  if (packed instanceof JsonPath) return { file, start, end, path: packed, decode: null };
  return packed instanceof Derived ? { file, start, end, path: packed.path, decode: packed.decode } : packed;
}

/** The number of a list that has no reference yet. */
export const NO_REFS = -1;

/** Many short lists of references in one, as an array for each would be a tenth of the index. A list is a number. */
export class RefLists {
  /** For each reference: the list before it, its start, its end, and itself packed. */
  private readonly cells = new PagedList<number | Packed<Ref>>();
  private length = 0;

  /** The list with `ref` at its end. */
  extended(list: number, ref: Ref, file: SourceFile): number {
    const { cells, length } = this;
    cells.set(length, list);
    cells.set(length + 1, ref.start);
    cells.set(length + 2, ref.end);
    cells.set(length + 3, pack(ref, file, ref.start, ref.end));
    this.length += 4;
    return length;
  }

  refsIn(list: number, file: SourceFile): Ref[] {
    const numberAt = (index: number): number => this.cells.get(index) as number;
    const refs: Ref[] = [];
    for (let at = list; at !== NO_REFS; at = numberAt(at))
      refs.push(unpack(this.cells.get(at + 3) as Packed<Ref>, file, numberAt(at + 1), numberAt(at + 2)));
    return refs.reverse();
  }
}
