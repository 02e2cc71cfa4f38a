// Gemini CLI's telemetry file. Its spans say almost nothing unless `traces` is on, so the figures are in its log records.
import type { Usage } from '../../model/values';
import { AS_JSON } from '../../model/body';
import { constant, decoders } from '../../source/decoders';
import { asString, type Node, valueAt } from '../../source/node';
import { firstAt } from '../shared/nodes';
import type { MessagePart, OpenSpan, Role, SpanField, WorkField } from '../spans/adapter';
import { partsOf } from '../spans/messages';
import type { Attributes } from './attributes';
import { MESSAGE_NAMES } from './conventions';

const ROLES = new Map<unknown, Role>([
  ['gemini_cli.user_prompt', 'agent'],
  ['gemini_cli.api_response', 'model'],
  ['gemini_cli.api_error', 'model'],
  ['gemini_cli.tool_call', 'tool'],
]);

const LOG_FIELDS: Partial<Record<SpanField | WorkField, string>> = {
  traceId: 'session.id',
  name: 'event.name',
  duration: 'duration_ms',
  error: 'error.message',
  model: 'model',
  finishReason: 'finish_reasons',
  tool: 'function_name',
  arguments: 'function_args',
  input: 'prompt',
};

const LOG_USAGE: Partial<Record<keyof Usage, string[]>> = {
  inputTokens: ['input_token_count'],
  outputTokens: ['output_token_count', 'thoughts_token_count'],
  cacheReadTokens: ['cached_content_token_count'],
};

const OPERATIONS = /^(?:llm_call|tool_call|agent_call|schedule_tool_calls|user_prompt|system_prompt)$/;
const AS = decoders('otel.gemini-cli', {
  // The record of a finished call is often cut at the limit of an attribute, but opens with its status.
  status: (call: unknown) => typeof call === 'string' && /^\{"status":"(\w+)"/.exec(call)?.[1],
});

/** The name of the event, for a log record of Gemini CLI. */
export function eventNameOf(record: unknown): string | undefined {
  const name = valueAt(record, 'attributes', 'event.name');
  const isLogRecord = valueAt(record, 'hrTime') !== undefined && typeof name === 'string';
  return isLogRecord && /^(?:gemini_cli|gen_ai)\./.test(name) ? name : undefined;
}

/** Whether it is a log record that tells of a prompt, a request or a call. */
export function isWorkRecord(record: unknown): boolean {
  return ROLES.has(eventNameOf(record));
}

/** The chunks of a stream are stored one by one. */
function merged(parts: MessagePart[]): MessagePart[] {
  return parts.map((part) =>
    part.type === 'text' || part.type === 'reasoning' ? { ...part, isFragment: true } : part,
  );
}

export function openWorkRecord(owner: Node): OpenSpan {
  const attribute = (name = ''): Node | null => firstAt(owner, [['attributes', name]]);
  const role = ROLES.get(eventNameOf(owner.value)) ?? 'other';
  return {
    role,
    isLogRecord: true,
    failed: attribute('success')?.value === false || eventNameOf(owner.value) === 'gemini_cli.api_error',
    isDenied: attribute('decision')?.value === 'reject',
    timeUnit: 1_000_000n,
    get(field) {
      if (field === 'agent') return owner.via(constant('gemini-cli'));
      const time = role === 'agent' ? 'start' : 'end';
      return field === time ? (attribute('end_time') ?? owner.at('hrTime')) : attribute(LOG_FIELDS[field]);
    },
    usage: (field) => LOG_USAGE[field]?.flatMap((name) => attribute(name) ?? []) ?? [],
    messages: (side) => (side === 'output' ? merged(partsOf(attribute('response_text'), side)) : []),
  };
}

/** Each request and each batch of calls is a trace of its own, and every span keeps its input and output as "messages". */
export function asGeminiSpan(span: OpenSpan, attributes: Attributes): OpenSpan {
  if (!OPERATIONS.test(asString(attributes.value('gen_ai.operation.name')))) return span;
  const { role, timeUnit } = span;
  const stored = (side: 'input' | 'output'): Node | null => attributes.get(MESSAGE_NAMES[side]);
  const ending = role === 'tool' ? stored('output')?.via(AS.status).value : undefined;

  function result(): Node | null {
    const parts = stored('output')?.via(AS_JSON).at('response', 'responseParts', 0, 'functionResponse', 'response');
    return parts ? firstAt(parts, [['error'], ['output']]) : null;
  }

  return {
    role,
    timeUnit,
    failed: span.failed || ending === 'error' || ending === 'cancelled',
    get(field) {
      const own = span.get(field);
      if (field === 'traceId') return attributes.text(['gen_ai.conversation.id']) ?? own;
      if (field === 'result') return own ?? result();
      const request = field === 'arguments' && !own && stored('input')?.via(AS_JSON);
      return request ? firstAt(request, [['args']]) : own;
    },
    usage: (field) => span.usage(field),
    messages: (side) => (role === 'model' ? merged(span.messages?.(side) ?? []) : []),
  };
}
