// The history of the OpenAI Agents SDK for JavaScript: the items of the Responses API, under other names.
import { isObject, type Key, Node } from '../../source/node';
import type { Dialect } from './dialect';
import { responsesDialect } from './openai-responses';

const TYPES = new Map<unknown, string>([
  ['function_call_result', 'function_call_output'],
  ['computer_call_result', 'computer_call_output'],
  ['hosted_tool_call', 'mcp_call'],
]);

const REASONING_KEYS = new Map<Key, string>([
  ['summary', 'content'],
  ['content', 'rawContent'],
]);

/** The SDK's own answer for a tool that threw. Nothing else marks the failure. */
const TOOL_ERROR = 'An error occurred while running the tool.';

/** An item that reads as the API's would, while its members keep their places in the file. */
class RespelledItem extends Node {
  constructor(private readonly item: Node) {
    const { file, start, end, path } = item.ref();
    const [type, output] = [item.at('type').value, item.at('output')];
    const hasFailed = (output.string ?? output.at('text').string)?.startsWith(TOOL_ERROR);
    const status = hasFailed ? 'failed' : item.at('status').value;
    const members = { type: TYPES.get(type) ?? type, call_id: item.at('callId').value, status };
    super({ ...(isObject(item.value) && item.value), ...members }, file, start, end, path);
  }

  override at(key: Key, ...deeper: Key[]): Node {
    const isReasoning = this.item.at('type').value === 'reasoning';
    // The SDK decides later which ids it sends, so the provider's demands on them can't be checked.
    if (key === 'id') return super.at('sent_id');
    const renamed = key === 'call_id' ? 'callId' : isReasoning && REASONING_KEYS.get(key);
    return renamed ? this.item.at(renamed, ...deeper) : super.at(key, ...deeper);
  }
}

function isOwnItem(item: unknown): boolean {
  if (!isObject(item) || typeof item.type !== 'string') return false;
  return (
    item.type === 'hosted_tool_call' ||
    (/_call(?:_result|_output)?$/.test(item.type) && !item.type.startsWith('tool') && 'callId' in item)
  );
}

export const agentsDialect: Dialect = {
  ...responsesDialect,
  recognise: (value) => Array.isArray(value) && value.some(isOwnItem),
  open(builder) {
    const conversation = responsesDialect.open(builder);
    return {
      kindOf: (record) => (conversation.kindOf(record) === 'message' ? 'message' : 'event'),
      request: (request, repeated) => conversation.request(request, repeated),
      response: (response) => conversation.response(response),
      event: (event) => conversation.event(event),
      message: (item) =>
        conversation.message(item.at('type').string && !item.at('role').exists ? new RespelledItem(item) : item),
    };
  },
};
