import { oneLine } from '../../display/text';
import { decodeJson } from '../../model/body';
import type { Builder } from '../../model/builder';
import { addKnown, type UsageInput } from '../../model/usage';
import { type Section, USAGE_FIELDS } from '../../model/values';
import { decode, type Decoder, decoders, withArgs } from '../../source/decoders';
import { Node, type Ref } from '../../source/node';
import { digestOf } from '../shared/digest';
import { filled } from '../shared/sections';
import { tokens, validate } from '../shared/validate';
import { layered, type OpenSpan, type Role, type SpanAdapter } from './adapter';
import { idOf, nanosecondsOf } from './exact';
import { DETAIL_CHARS, ownFields } from './fields';
import { toolMessageOf } from './results';

export interface ToolFacts {
  name: string;
  callId: string | null;
  argumentsDigest: string;
  mayBeRelayed: boolean;
}

/** What is kept of a span until all are known. Its payload is read again from the file. */
export interface Span {
  ref: Ref;
  /** A later record that completes it. */
  updateRef: Ref | null;
  isLogRecord: boolean;
  traceId: string;
  id: string | null;
  parentId: string | null;
  parentRef: Ref | null;
  name: string;
  start: bigint | null;
  end: bigint | null;
  endRef: Ref | undefined;
  role: Role;
  hasUsage: boolean;
  /** Why it failed, which may be empty; null if it didn't. */
  failure: string | null;
  tool: ToolFacts | null;
}

const MILLISECOND = 1_000_000n;

function timeOf(builder: Builder, time: Node | null, unit: bigint): bigint | null {
  const nanoseconds = time && nanosecondsOf(time, unit);
  if (time && nanoseconds === null)
    builder.saw.badField(time, { holder: "span's time", field: '', expected: 'a number or an ISO time' });
  return nanoseconds;
}

/** Protobuf writes a time that was never set as 0. */
function timesOf(builder: Builder, span: OpenSpan): Pick<Span, 'start' | 'end' | 'endRef'> {
  const start = timeOf(builder, span.get('start'), span.timeUnit) || null;
  const stated = span.get('end');
  const end = timeOf(builder, stated, span.timeUnit) || null;
  // An end in whole milliseconds may fall just before a start that is more precise.
  const isRounded = start && end && end % MILLISECOND === 0n && end < start && start - end < MILLISECOND;
  if (stated && span.get('start')) return { start, end: isRounded ? start : end, endRef: stated.ref() };
  const duration = span.get('duration');
  const length = timeOf(builder, duration, span.timeUnit);
  if (length === null) return { start, end, endRef: stated?.ref() };
  return { start: start ?? (end && end - length), end: end ?? (start && start + length), endRef: duration?.ref() };
}

function toolFactsOf(span: OpenSpan, spanName: string): ToolFacts {
  return {
    name: span.get('tool')?.string ?? spanName,
    callId: (span.get('callId') ?? toolMessageOf(span.get('result'))?.at('tool_call_id'))?.string ?? null,
    argumentsDigest: digestOf(decodeJson(span.get('arguments')?.value)),
    mayBeRelayed: span.mayBeRelayed === true,
  };
}

export function spanOf(builder: Builder, span: OpenSpan, record: Node, updateRef: Ref | null = null): Span {
  const { trace } = builder;
  const name = trace.intern(oneLine(span.get('name')?.string ?? '', 120) || 'Span without a name');
  const id = span.get('id');
  const parent = span.get('parentId');
  if (idOf(id) === null && !span.isLogRecord)
    builder.saw.badField(id ?? record.at('id'), { holder: 'span', field: 'id', expected: 'a nonzero id' });
  return {
    ref: record.ref(),
    updateRef,
    isLogRecord: span.isLogRecord === true,
    traceId: trace.intern(idOf(span.get('traceId')) ?? ''),
    id: idOf(id),
    parentId: idOf(parent),
    parentRef: parent?.ref() ?? null,
    name,
    ...timesOf(builder, span),
    role: span.role,
    hasUsage: span.usage('inputTokens').length > 0 || span.usage('outputTokens').length > 0,
    failure: span.failed ? oneLine(span.get('error')?.string ?? '', DETAIL_CHARS) : null,
    tool: span.role === 'tool' ? toolFactsOf(span, name) : null,
  };
}

export function reopen(adapter: SpanAdapter, { ref, updateRef }: Pick<Span, 'ref' | 'updateRef'>): OpenSpan {
  const span = adapter.open(Node.from(ref));
  return updateRef ? layered(adapter.open(Node.from(updateRef), span), [span]) : span;
}

function describeSpan(record: unknown, fields: Record<string, string | null>, more: Decoder<Section[]>): Section[] {
  const facts = Object.entries(fields).flatMap(([label, value]) =>
    value ? { label, value: oneLine(value, DETAIL_CHARS) } : [],
  );
  const sections = [{ title: 'Span', facts }, ...decode(more, record)];
  return filled(sections).map((section) => ({ ...section, isRaw: true }));
}

const AS = decoders('spans.span', { describeSpan });

export function usageIn(builder: Builder, span: OpenSpan): UsageInput {
  const figureOf = (node: Node): number | null => validate(builder, node, tokens, 'usage figure') ?? null;
  const sums = USAGE_FIELDS.map((field) => [field, span.usage(field).map(figureOf).reduce(addKnown, null)] as const);
  const usage: UsageInput = Object.fromEntries(sums);
  // The conventions count cached tokens inside the input, but some libraries pass on a provider's own figure.
  if ((usage.inputTokens ?? Infinity) < (usage.cacheReadTokens ?? 0) + (usage.cacheWriteTokens ?? 0))
    builder.trace.traits.cacheAccounting = 'separate';
  return usage;
}

/** The ids come from the first reading: long numeric ones are rounded in a parsed value. */
export function detailOf(
  { describe = ownFields }: SpanAdapter,
  { name, failure, id, parentId, traceId }: Span,
): Decoder<Section[]> {
  const error = failure === '' ? 'no message' : failure;
  const fields = { Name: name, Error: error, 'Span id': id, 'Parent id': parentId, 'Trace id': traceId };
  return withArgs(AS.describeSpan, fields, describe);
}
