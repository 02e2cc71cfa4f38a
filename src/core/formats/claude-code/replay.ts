// Resuming, forking and compacting copy earlier records. A copy may have another envelope and trimmed results.
import { isDeepStrictEqual } from 'node:util';
import { type Node, type Ref, valueAt } from '../../source/node';

function essenceOf(record: unknown): unknown[] {
  const content = valueAt(record, 'message', 'content');
  const blocks: unknown[] = Array.isArray(content) ? content : [{ text: content }];
  return [
    valueAt(record, 'type'),
    valueAt(record, 'message', 'id'),
    blocks.map((block) => valueAt(block, 'tool_use_id') ?? valueAt(block, 'id') ?? valueAt(block, 'text')),
  ];
}

/** Whether a record that has the id of the one at `first` also tells of the same event. */
export function isCopyOf(record: Node, first: Ref): boolean {
  return isDeepStrictEqual(essenceOf(record.value), essenceOf(first.file.read(first)));
}
