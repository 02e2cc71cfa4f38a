// Resuming, forking and compacting copy earlier records. A copy may have another envelope and trimmed results.
import { isDeepStrictEqual } from 'node:util';
import { readBody } from '../../model/body';
import type { Call, Round } from '../../model/events';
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
export function isReplayOf(record: Node, first: Ref): boolean {
  return isDeepStrictEqual(essenceOf(record.value), essenceOf(first.file.read(first)));
}

/** Whether a `tool_use` block that has the id of `call` is that call, written again as part of the same response. */
export function repeatsCall(block: Node, round: Round, call: Call): boolean {
  const isSameTool = call.round === round && call.name === block.at('name').string;
  return isSameTool && isDeepStrictEqual(block.at('input').value, readBody(call.input));
}
