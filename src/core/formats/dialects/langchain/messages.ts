// LangChain's messages: flat, as a serialised constructor, or as `{type, data}`.
import { oneLine } from '../../../display/text';
import { asString, isObject, type Node, stringAt, valueAt } from '../../../source/node';
import { firstAt, type Path } from '../../shared/nodes';
import { type Prose, type Reply, setInput } from '../steps';

export type Role = 'human' | 'ai' | 'tool' | 'system' | 'remove';

const ROLE = /^(human|user|ai|assistant|tool|function|system|developer|remove|chat|generic)(?:Message(?:Chunk)?)?$/i;
const ROLES: Partial<Record<string, Role>> = {
  human: 'human',
  user: 'human',
  ai: 'ai',
  assistant: 'ai',
  tool: 'tool',
  function: 'tool',
  system: 'system',
  developer: 'system',
  remove: 'remove',
};
const OWN_KEYS = ['additional_kwargs', 'response_metadata', 'usage_metadata', 'invalid_tool_calls'];

/** The provider's own spelling of a call that `tool_calls` has too. */
const CALL_BLOCK = /^(?:tool_use|(?:invalid_|custom_)?tool_call(?:_chunk)?|function_?call|input_json_delta)$/i;
const MEDIA_BLOCK = /^(?:image|image_url|audio|video|file|media|document|text-plain)$/;
const THOUGHTS: Path[] = [
  ['thinking'],
  ['reasoning'],
  ['reasoning_content', 'text'],
  ['reasoningText', 'text'],
  ['text'],
];

function classOf(value: unknown): string | undefined {
  const path = valueAt(value, 'lc') && valueAt(value, 'id');
  return Array.isArray(path) ? stringAt(path, path.length - 1) : (stringAt(value, 'type') ?? stringAt(value, 'role'));
}

function fieldsKeyOf(value: unknown): string | undefined {
  return valueAt(value, 'content') === undefined
    ? ['kwargs', 'data'].find((key) => isObject(valueAt(value, key)))
    : undefined;
}

export function fieldsOf(message: Node): Node {
  const key = fieldsKeyOf(message.value);
  return key ? message.at(key) : message;
}

function plainFieldsOf(value: unknown): unknown {
  const key = fieldsKeyOf(value);
  return key ? valueAt(value, key) : value;
}

/** Undefined for what is no message. */
export function roleOf(value: unknown): Role | undefined {
  const word = ROLE.exec(classOf(value) ?? '')?.[1]?.toLowerCase();
  const fields = word && plainFieldsOf(value);
  if (!word || !isObject(fields) || !('content' in fields || word === 'remove')) return undefined;
  return ROLES[word] ?? (fields.role === 'assistant' ? 'ai' : 'human');
}

export function isOwnMessage(value: unknown): boolean {
  const fields = !stringAt(value, 'role') && roleOf(value) && plainFieldsOf(value);
  if (!isObject(fields)) return false;
  if (valueAt(value, 'lc') || OWN_KEYS.some((key) => key in fields)) return true;
  return classOf(value) === 'ai' && ('id' in fields || 'tool_calls' in fields);
}

/** LangGraph's JavaScript server calls a chunk `ai` too. The sum of a response's chunks looks like one. */
export function isChunk({ value }: Node): boolean {
  return classOf(value) === 'AIMessageChunk' || Array.isArray(valueAt(plainFieldsOf(value), 'tool_call_chunks'));
}

export function stopOf(fields: Node): Node {
  return fields.at('response_metadata').first('finish_reason', 'stop_reason', 'stopReason', 'done_reason');
}

/** Takes the texts of a message: all of one, or a fragment. */
export type Say = (kind: Prose, origin: Node, text: Node, key: unknown) => void;

/** A call, or more of one that the reply has under `key` or the same id. */
export function putCall(reply: Reply, node: Node, key?: unknown, hosted = false): void {
  const tool = node.at('function').exists ? node.at('function') : node;
  const [id, input] = [node.first('call_id', 'id'), tool.first('args', 'arguments', 'input', 'action')];
  const name = hosted ? tool.first('name', 'type') : tool.at('name');
  const known =
    key === undefined
      ? undefined
      : (reply.round.calls.find(({ callId }) => callId === id.value) ?? reply.calls.get(key));
  if (known && (!id.string || id.string === known.callId)) setInput(known, input);
  else reply.call(node, id, name, input, hosted, key);
}

/** Returns false for a call to one of the application's tools, which is the caller's to read. */
export function readBlock(reply: Reply, block: Node, key: unknown, say: Say): boolean {
  const { builder } = reply;
  const type = block.at('type').string ?? 'text';
  if (CALL_BLOCK.test(type)) return false;
  if (/^(?:text|text[-_]delta|output_text|refusal)$/.test(type)) {
    say('text', block, block.string === undefined ? block.first('text', 'refusal') : block, key);
  } else if (/thinking|reasoning/.test(type)) {
    const summary = block.at('summary').items();
    for (const [at, part] of summary.entries())
      say('reasoning', part, part.at('text'), `${asString(key)}.${part.at('index').number ?? at}`);
    if (summary.length === 0) say('reasoning', block, firstAt(block, THOUGHTS) ?? block, key);
  } else if (type.endsWith('tool_result')) {
    const id = block.first('tool_call_id', 'tool_use_id');
    const status = block.at('status').value === 'error' ? 'error' : 'ok';
    if (!builder.findCall(id.string)?.resultRef)
      builder.result(block, id, { status, output: block.first('output', 'content') });
  } else if (/_call(?:_chunk)?$|_tool_use$/.test(type)) putCall(reply, block, `hosted ${asString(key)}`, true);
  else if (MEDIA_BLOCK.test(type)) builder.text(block, block);
  else builder.unknown(block, oneLine(type, 60));
  return true;
}

/** Reads what the model says in a message, and returns the blocks that are calls. */
export function readContent(reply: Reply, fields: Node, say: Say): Node[] {
  const [content, extra] = [fields.at('content'), fields.at('additional_kwargs')];
  const thought = extra.first('reasoning_content', 'reasoning');
  const blocks = content.items();
  if (!blocks.some((block) => /thinking|reasoning/.test(block.at('type').string ?? ''))) {
    if (thought.string) say('reasoning', thought, thought, 'extra');
    else if (thought.at('summary').exists) readBlock(reply, thought, 'extra', say);
  }
  if (extra.at('refusal').string) say('text', extra, extra.at('refusal'), 'refusal');
  if (content.string) say('text', content, content, 0);
  reply.builder.setModel(reply.round, fields.at('response_metadata').first('model_name', 'model', 'model_id').string);
  return blocks.filter((block, at) => !readBlock(reply, block, block.at('index').value ?? at, say));
}

/** One call may be spelled in three places: LangChain's own lists count, if they have any. */
export function callsIn(fields: Node, blocks: Node[]): Node[] {
  const own = [...fields.at('tool_calls').items(), ...fields.at('invalid_tool_calls').items()];
  const extra = fields.at('additional_kwargs');
  const legacy = extra.at('function_call').exists ? [extra.at('function_call')] : [];
  return [own, extra.at('tool_calls').items(), blocks].find((calls) => calls.length > 0) ?? legacy;
}
