// References would be a third of the index. So an event keeps its record's range once, and of each value in that
// record only the path, which all records share. The `Ref` is made again for whoever asks.
import type { SourceFile } from '../source/file';
import { JsonPath, type Ref } from '../source/node';
import { type Body, isRef } from './body';

export type Packed<T> = T | JsonPath;

/** A derived value, and one that is stored elsewhere, stays as it is. */
export function pack<T extends Body | null>(body: T, file: SourceFile, start: number, end: number): Packed<T> {
  const isInside = isRef(body) && body.start === start && body.end === end && body.file === file;
  return isInside && !body.decode ? body.path : body;
}

export function unpack<T>(packed: Packed<T>, file: SourceFile, start: number, end: number): T | Ref {
  return packed instanceof JsonPath ? { file, start, end, path: packed, decode: null } : packed;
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
