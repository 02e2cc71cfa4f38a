// What a log and the standard output spell alike, besides messages.
import { oneLine } from '../../../display/text';
import { sentenceCase } from '../../../display/words';
import { readBody } from '../../../model/body';
import type { Builder } from '../../../model/builder';
import type { Call } from '../../../model/events';
import { asString, isObject, valueAt } from '../../../source/node';
import type { Node } from '../../../source/node';

/** Logs are large, so the readers look at plain fields and make a `Node` only for what they keep. */
export type Fields = Readonly<Record<string, unknown>>;

const NO_FIELDS: Fields = {};

export function fieldsOf(value: unknown): Fields {
  return isObject(value) ? value : NO_FIELDS;
}

const LABELS = new Map([
  ['ai-title', 'Title'],
  ['custom-title', 'Title'],
  ['summary', 'Title'],
  ['hook_progress', 'Hook progress'],
  ['mcp_instructions_delta', 'MCP instructions'],
  ['queue-operation', 'Prompt queue'],
  ['stop_hook_summary', 'Stop hooks'],
  ['microcompact_boundary', 'Old tool results cleared'],
  ['rate_limit_event', 'Rate limit'],
]);

/** A record type in words, so that one from a newer release reads well too. */
export function labelOf(type: unknown): string {
  return typeof type === 'string' && type ? (LABELS.get(type) ?? sentenceCase(type)) : 'Record without a type';
}

/** Known records that quote, or are named like, parts of the conversation. */
const LOOK_LIKE_MESSAGES = /^(?:api-request|content-replacement|control_|stream_event|tool_progress|tool_use_summary)/;

/** A record that has no reader of its own. */
export function showRecord(builder: Builder, record: Node, type: unknown): void {
  builder[LOOK_LIKE_MESSAGES.test(asString(type)) ? 'note' : 'unknown'](record, labelOf(type));
}

export function isAgentCall({ name }: Call): boolean {
  return name === 'Task' || name === 'Agent';
}

export function agentName(call: Call | null): string {
  const type = valueAt(readBody(call?.input ?? null), 'subagent_type');
  return typeof type === 'string' && type ? oneLine(type, 60) : 'Sub-agent';
}
