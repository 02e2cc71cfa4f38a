// What Anthropic refuses in a history besides faults of pairing. Gateways are more lenient, so these are warnings.
import type { Builder } from '../../../model/builder';
import type { TraceEvent } from '../../../model/events';
import { isObject, type Node } from '../../../source/node';

const CALL_ID = /^[\w-]+$/;
const STRICTNESS = { refusedBy: 'Anthropic', isTolerated: true };

/** `followsWords` marks the first result that comes after other content in the person's turn. */
export function noteDemands({ saw }: Builder, block: Node, event: TraceEvent, followsWords = false): void {
  const demand = (holder: string, field: string, expected: string): unknown =>
    saw.badField(block.at(field), { holder, field, expected, event, ...STRICTNESS });
  const [type, id, input] = [block.at('type'), block.at('id').string, block.at('input')];
  if (type.value === 'text' && block.at('text').value === '') demand('text block', 'text', 'one character or more');
  else if (type.value === 'tool_result' && followsWords) {
    const order = { found: 'behind other content of its turn', expected: 'ahead of it' };
    saw.badFields.push({ ref: type.ref(), holder: 'tool result', field: '', event, ...order, ...STRICTNESS });
  } else if (type.value !== 'tool_use') return;
  else if (id && !CALL_ID.test(id)) demand('tool call', 'id', 'made of letters, digits, "_" and "-"');
  else if (input.exists && !isObject(input.value)) demand('tool call', 'input', 'an object');
}
