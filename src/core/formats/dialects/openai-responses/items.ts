// A whole item of the Responses API, as responses, requests and the closing events of a stream hold it.
import * as z from 'zod';
import { oneLine } from '../../../display/text';
import type { Builder } from '../../../model/builder';
import { amend, type Call, type Entry, type TraceEvent } from '../../../model/events';
import { recordChanges } from '../../../model/file-changes';
import type { Origin } from '../../../model/inputs';
import { type Node, valueAt } from '../../../source/node';
import {
  CLIENT_CALL,
  countSearch,
  fileChangesOf,
  HOSTED_CALL,
  hostedResultOf,
  inputOf,
  resultOf,
  runnerOf,
} from './calls';
import { readPrompt } from '../openai-common';
import { validate, validateOrShow } from '../../shared/validate';

export type PartKind = 'text' | 'refusal' | 'reasoning' | 'summary';

/** A stretch of the model's words within an item. */
export interface ItemPart {
  kind: PartKind;
  index: number;
  part: Node;
  text: Node;
}

/** Items that declare tools or settings. */
export const SETTINGS = /^(?:mcp_list_tools|additional_tools|configuration_update)$/;

const itemSchema = z.object({ type: z.string() });
const namedSchema = z.object({ name: z.string() });
export const callIdSchema = z.object({ call_id: z.string() });
export const messageSchema = z.object({
  content: z.custom((value) => typeof value === 'string' || Array.isArray(value), 'a string or a list of parts'),
});

/** A message may leave its type out. */
export function typeOfItem(item: unknown): string | undefined {
  const type = valueAt(item, 'type');
  return typeof type === 'string' ? type : typeof valueAt(item, 'role') === 'string' ? 'message' : undefined;
}

export function isCallType(type: string): boolean {
  return type.endsWith('_call') || type === 'program';
}

/** Whether the model wrote it, rather than the client. */
export function isFromModel(item: Node): boolean {
  const type = typeOfItem(item.value) ?? '';
  return type === 'message'
    ? (item.at('role').string ?? 'assistant') === 'assistant'
    : type === 'reasoning' || type === 'mcp_approval_request' || isCallType(type);
}

export function kindOfPart(part: Node, itemType: string): PartKind {
  const type = part.at('type').value;
  if (type === 'refusal') return 'refusal';
  return type === 'reasoning_text' || itemType === 'reasoning' ? 'reasoning' : 'text';
}

export function textOfPart(part: Node): Node {
  return part.string === undefined
    ? part.at('type').value === 'refusal'
      ? part.at('refusal')
      : part.first('transcript', 'text')
    : part;
}

export function partsOf(item: Node, type: string): ItemPart[] {
  const listed = (parts: Node[], kind?: PartKind): ItemPart[] =>
    parts.map((part, index) => ({ kind: kind ?? kindOfPart(part, type), index, part, text: textOfPart(part) }));
  const content = item.at('content');
  return [...listed(item.at('summary').items(), 'summary'), ...listed(content.string ? [content] : content.items())];
}

export function startPart(builder: Builder, kind: PartKind, origin: Origin): Entry {
  if (kind === 'refusal') return builder.marker(origin, 'refusal', 'Refusal');
  if (kind === 'text') return builder.text(origin, null);
  return builder.reasoning(origin, null, kind === 'summary' ? { badge: 'summary' } : undefined);
}

/** What a part holds besides its text, or all of it if it has none. */
export function noteRest(builder: Builder, { part, text }: ItemPart): void {
  if (text.string === undefined) builder.unknown(part, oneLine(part.at('type').string ?? 'part without a type', 60));
  else if (part.at('annotations', 0).exists) builder.note(part.at('annotations'), 'Citations');
}

export function sealOf(item: Node): string {
  return item.at('encrypted_content').string ? 'encrypted' : 'hidden';
}

/** A call pairs with its output by `call_id`. Hosted calls have only the item's own id. */
export function startCall(builder: Builder, item: Node, type: string, expectsResults: boolean): Call {
  const runner = runnerOf(item, type);
  const name = type === 'multi_agent_call' ? item.at('action').string : item.at('name').string;
  return builder.call(item, {
    id: item.at('call_id').string ? item.at('call_id') : item.at('id'),
    name: name || oneLine(type.replace(/_call$/, ''), 60),
    input: inputOf(item, type),
    // The conversation may go on while an async call runs.
    expectsResult: expectsResults && runner === 'client' && item.at('async').value !== true,
    // The tools that a program runs are calls of their own.
    extra: runner === 'provider' ? { hosted: true, uncounted: type === 'program' } : undefined,
  });
}

/** Takes what only a finished item has. */
export function endCall(builder: Builder, call: Call, item: Node, type: string): void {
  const result = HOSTED_CALL.test(type) ? hostedResultOf(item) : null;
  if (result && !call.resultRef) countSearch(call, item);
  if (result) builder.finish(call, item, result);
  if (type === 'apply_patch_call') recordChanges(call, fileChangesOf(item));
  if (type === 'function_call' || type === 'custom_tool_call') validate(builder, item, namedSchema, 'tool call', call);
}

/** A function's output needs no call id if it answers no call. With a call waiting for it, it has lost its id. */
export function isStandaloneOutput(builder: Builder, item: Node): boolean {
  if (item.at('type').value !== 'function_call_output' || item.at('call_id').exists) return false;
  const name = item.at('name').string;
  return !builder.current?.calls.some((call) => !call.resultRef && (name === undefined || call.name === name));
}

export function standaloneLabelOf(output: Node): string {
  return `Output of ${oneLine(output.at('name').string ?? 'a tool', 60)}`;
}

function readOutput(builder: Builder, item: Node, type: string): TraceEvent | null {
  if (isStandaloneOutput(builder, item))
    return builder.marker(item, 'notification', standaloneLabelOf(item), item.at('output'));
  const id = type === 'local_shell_call_output' ? item.first('call_id', 'id') : item.at('call_id');
  const result = resultOf(item, type);
  if (builder.findCall(id.string) || type.endsWith('_call_output') || type === 'program_output') {
    if (id.string === undefined && !validateOrShow(builder, item, callIdSchema, 'tool result')) {
      builder.turn.resultsNotRecorded();
      return null;
    }
    const call = builder.result(item, id, result);
    if (call && result.badge) amend(call, { badge: result.badge });
    return call;
  }
  // A tool search that the provider ran has no call id, and its output follows it.
  const last = builder.current?.calls.at(-1);
  const isAnswer = last && !last.resultRef && `${last.name}_output` === type;
  return isAnswer ? builder.finish(last, item, result) : builder.unknown(item, oneLine(type, 60));
}

function readWords(builder: Builder, item: Node, type: string): Entry | null {
  let first: Entry | null = null;
  for (const part of partsOf(item, type)) {
    if (part.text.string) {
      const entry = startPart(builder, part.kind, first ? part.part : item);
      builder.replace(entry, part.text);
      first ??= entry;
    }
    noteRest(builder, part);
  }
  if (type === 'reasoning') first ??= builder.reasoning(item, null, { sealed: sealOf(item) });
  return first ?? builder.note(item, 'Empty message');
}

function readMessage(builder: Builder, item: Node): Entry | null {
  if (!validateOrShow(builder, item, messageSchema, 'message')) return null;
  if (isFromModel(item)) return readWords(builder, item, 'message');
  return readPrompt(builder, item, 'system');
}

/** An item that tells of something that happened to the conversation. Null for any other. */
export function readNotice(builder: Builder, item: Node, type: string): Entry | null {
  const nameAt = (key: string): string => oneLine(item.at(key).string ?? '(unnamed)', 60);
  if (type === 'compaction') return builder.marker(item, 'compaction', 'Context compacted');
  if (type === 'agent_message')
    return builder.marker(item, 'notification', `Message from ${nameAt('author')}`, item.at('content'));
  if (type === 'mcp_approval_request')
    return builder.marker(item, 'notification', `Approval asked for ${nameAt('name')}`, item.at('arguments'));
  if (type === 'mcp_approval_response') {
    const reason = item.at('reason').exists ? item.at('reason') : null;
    return builder.marker(
      item,
      'notification',
      item.at('approve').value === true ? 'Call approved' : 'Call refused',
      reason,
    );
  }
  const hasFailed = type === 'mcp_list_tools' && item.at('error').value;
  return hasFailed ? builder.marker(item, 'error', `No tools from ${nameAt('server_label')}`, item.at('error')) : null;
}

/** Returns the item's first event: for an output, the call that it answers. */
export function readItem(builder: Builder, item: Node, expectsResults: boolean): TraceEvent | null {
  const type = typeOfItem(item.value) ?? validateOrShow(builder, item, itemSchema, 'item')?.type;
  if (type === undefined) return null;
  if (type === 'message') return readMessage(builder, item);
  if (type === 'reasoning') return readWords(builder, item, type);
  if (type.endsWith('_output')) return readOutput(builder, item, type);
  if (!isCallType(type))
    return (
      readNotice(builder, item, type) ?? builder[SETTINGS.test(type) ? 'note' : 'unknown'](item, oneLine(type, 60))
    );
  const hasBadId = CLIENT_CALL.test(type) && item.at('call_id').exists && item.at('call_id').string === undefined;
  if (hasBadId && !validateOrShow(builder, item, callIdSchema, 'tool call')) return null;
  const call = startCall(builder, item, type, expectsResults);
  endCall(builder, call, item, type);
  return call;
}
