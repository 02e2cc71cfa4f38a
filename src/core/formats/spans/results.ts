import { AS_JSON, decodeJson, mayBeJson } from '../../model/body';
import { decoders } from '../../source/decoders';
import { type Node, valueAt } from '../../source/node';
import { firstOf } from '../shared/nodes';

const AS = decoders('spans.results', {
  // An MCP result is a list of blocks inside an object.
  blocks(value: unknown) {
    const blocks = valueAt(decodeJson(value), 'content');
    return Array.isArray(blocks) && blocks.length > 0 && blocks.every((each) => valueAt(each, 'type')) ? blocks : value;
  },
});

/** Spares parsing a long text that can't have the member. */
function mentions({ string }: Node, key: string): boolean {
  return string === undefined || (mayBeJson(string) && string.includes(key));
}

/** LangChain's tools return a message, which names its call. */
export function toolMessageOf(result: Node | null): Node | null {
  const value = result && mentions(result, 'tool_call_id') ? result.via(AS_JSON) : null;
  const message = value && (firstOf(value, 'kwargs', 'data') ?? value);
  return message?.at('tool_call_id').string ? message : null;
}

/** What a tool returned, without its envelope, which may say that the tool failed. */
export function readResult(result: Node): { output: Node; failed: boolean } {
  const message = toolMessageOf(result);
  if (message) return { output: message.at('content'), failed: message.at('status').value === 'error' };
  return {
    output: result.via(AS.blocks),
    failed: mentions(result, 'isError') && valueAt(decodeJson(result.value), 'isError') === true,
  };
}
