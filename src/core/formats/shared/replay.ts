import { isDeepStrictEqual } from 'node:util';
import type { Builder } from '../../model/builder';
import type { Lineage } from '../../model/lineage';
import type { Node, Ref } from '../../source/node';

interface Identity {
  id: Node;
  /** The parent id; leave it out where a missing parent is normal. */
  parent?: Node;
  /** What the format calls its records. */
  noun: string;
  /** An earlier record with this id in another file. */
  elsewhere?: Ref;
  isCopyOf?: (record: Node, first: Ref) => boolean;
}

function equals(record: Node, first: Ref): boolean {
  return isDeepStrictEqual(first.file.read(first), record.value);
}

/** Adds a record to the lineage. True for a copy of an earlier one, which becomes a note and must not count again. */
export function isReplay(builder: Builder, lineage: Lineage, record: Node, identity: Identity): boolean {
  const { id, parent, noun, elsewhere, isCopyOf = equals } = identity;
  if (!id.string) return false;
  const first = lineage.find(id.string) ?? elsewhere;
  lineage.add(id.string, record, parent);
  if (!first) return false;
  const isCopy = isCopyOf(record, first);
  if (isCopy) builder.note(record, `Replayed ${noun}`);
  else builder.saw.id(id, id.string, noun, first);
  return isCopy;
}
