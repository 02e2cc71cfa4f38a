// References would be a third of the index. So an event keeps its record's range once, and of each value in that
// record only the path, which all records share. The `Ref` is made again for whoever asks.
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

/** The start, the end and the packed reference of each in turn. */
export type PackedList = (number | Packed<Ref>)[];

export function withRef(list: PackedList | null, ref: Ref, file: SourceFile): PackedList {
  const { start, end } = ref;
  // A literal has no spare room, and most lists get one reference.
  if (!list) return [start, end, pack(ref, file, start, end)];
  list.push(start, end, pack(ref, file, start, end));
  return list;
}

export function refsIn(list: PackedList | null, file: SourceFile): Ref[] {
  const refs: Ref[] = [];
  for (let index = 0; list && index < list.length; index += 3)
    refs.push(unpack(list[index + 2] as Packed<Ref>, file, list[index] as number, list[index + 1] as number));
  return refs;
}
