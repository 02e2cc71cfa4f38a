// What Anthropic refuses in a history besides faults of pairing. Gateways are more lenient, so these are warnings.
import { quote } from '../../../display/text';
import type { Builder } from '../../../model/builder';
import type { TraceEvent } from '../../../model/events';
import { isObject, type Node } from '../../../source/node';
import { describe } from '../../shared/validate';

const CALL_ID = /^[\w-]+$/;

function objectionTo(block: Node, followsWords: boolean): [token: Node, fault: string] | null {
  const [type, id, input] = [block.at('type'), block.at('id'), block.at('input')];
  if (type.value === 'text' && block.at('text').value === '') return [block.at('text'), 'This text block is empty'];
  if (type.value === 'tool_result' && followsWords) return [type, 'This result comes after other content in its turn'];
  if (type.value !== 'tool_use') return null;
  if (id.string && !CALL_ID.test(id.string))
    return [id, `The id ${quote(id.string)} has characters other than letters, digits, "_" and "-"`];
  return input.exists && !isObject(input.value) ? [input, `"input" is ${describe(input.value)}, not an object`] : null;
}

/** `followsWords` marks the first result that comes after other content in the person's turn. */
export function checkDemands(builder: Builder, block: Node, event: TraceEvent, followsWords = false): void {
  const [token, fault] = objectionTo(block, followsWords) ?? [];
  if (token)
    builder.fault('invalid-field', token, `${fault}; Anthropic refuses such a request.`, {
      event,
      severity: 'warning',
    });
}
