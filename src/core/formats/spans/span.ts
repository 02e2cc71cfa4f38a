import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import { pack, type Packed } from '../../model/packing';
import { addKnown, type UsageInput, usageOf } from '../../model/usage';
import { type Section, USAGE_FIELDS } from '../../model/values';
import { decode, type Decoder, decoders, withArgs } from '../../source/decoders';
import { Node, type Ref } from '../../source/node';
import { filled } from '../shared/sections';
import { tokens, validate } from '../shared/validate';
import { layered, type OpenSpan, type Role, type SpanAdapter } from './adapter';
import { idOf, nanosecondsOf } from './exact';
import { DETAIL_CHARS, ownFields } from './fields';
import { toolMessageOf } from './results';

export interface ToolFacts {
  name: string;
  callId: string | null;
  arguments: Ref | null;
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
  /** Packed against `ref`. */
  parentToken: Packed<Ref | null>;
  name: string;
  start: bigint | null;
  end: bigint | null;
  /** The token that makes it end before its start. */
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
function timesOf(builder: Builder, span: OpenSpan): Pick<Span, 'start' | 'end'> & { token: Node | null } {
  const { timeUnit } = span;
  const [opening, stated] = [span.get('start'), span.get('end')];
  const start = timeOf(builder, opening, timeUnit) || null;
  const end = timeOf(builder, stated, timeUnit) || null;
  // An end in whole milliseconds may fall just before a start that is more precise.
  const isRounded = start && end && end < start && end % MILLISECOND === 0n && start - end < MILLISECOND;
  if (stated && opening) return { start, end: isRounded ? start : end, token: stated };
  const duration = span.get('duration');
  const length = timeOf(builder, duration, timeUnit);
  if (length === null) return { start, end, token: stated };
  return { start: start ?? (end && end - length), end: end ?? (start && start + length), token: duration };
}

function toolFactsOf(span: OpenSpan, spanName: string): ToolFacts {
  return {
    name: span.get('tool')?.string ?? spanName,
    callId: (span.get('callId') ?? toolMessageOf(span.get('result'))?.at('tool_call_id'))?.string ?? null,
    arguments: span.get('arguments')?.ref() ?? null,
    mayBeRelayed: span.mayBeRelayed === true,
  };
}

export function spanOf(builder: Builder, span: OpenSpan, record: Node, updateRef: Ref | null = null): Span {
  const { trace } = builder;
  const name = trace.intern(oneLine(span.get('name')?.string ?? '', 120) || 'Span without a name');
  const idToken = span.get('id');
  const id = idOf(idToken);
  const parent = span.get('parentId');
  const parentId = idOf(parent);
  if (id === null && !span.isLogRecord)
    builder.saw.badField(idToken ?? record.at('id'), { holder: 'span', field: 'id', expected: 'a nonzero id' });
  const { start, end, token } = timesOf(builder, span);
  return {
    ref: record.ref(),
    updateRef,
    isLogRecord: span.isLogRecord === true,
    traceId: trace.intern(idOf(span.get('traceId')) ?? ''),
    id,
    parentId: parentId && trace.intern(parentId),
    parentToken: pack(parent?.ref() ?? null, record.file, record.start, record.end),
    name,
    start,
    end,
    endRef: start !== null && end !== null && end < start ? token?.ref() : undefined,
    role: span.role,
    hasUsage: span.usage('inputTokens').length > 0 || span.usage('outputTokens').length > 0,
    failure: span.failed ? oneLine(span.get('error')?.string ?? '', DETAIL_CHARS) : null,
    tool: span.role === 'tool' ? toolFactsOf(span, name) : null,
  };
}

/** A span with the later record that completes it. */
export function updated(adapter: SpanAdapter, record: Node, update: Node): OpenSpan {
  const span = adapter.open(record);
  return layered(adapter.open(update, span), [span]);
}

export function reopen(adapter: SpanAdapter, { ref, updateRef }: Span): OpenSpan {
  return updateRef ? updated(adapter, Node.from(ref), Node.from(updateRef)) : adapter.open(Node.from(ref));
}

function describeSpan(record: unknown, more: Decoder<Section[]>, ...values: (string | null)[]): Section[] {
  const facts = ['Name', 'Error', 'Span id', 'Parent id', 'Trace id'].flatMap((label, index) =>
    values[index] ? { label, value: oneLine(values[index], DETAIL_CHARS) } : [],
  );
  const sections = [{ title: 'Span', facts }, ...decode(more, record)];
  return filled(sections).map((section) => ({ ...section, isRaw: true }));
}

const AS = decoders('spans.span', { describeSpan });

export function usageIn(builder: Builder, span: OpenSpan): UsageInput {
  const figureOf = (node: Node): number | null => validate(builder, node, tokens, 'usage figure') ?? null;
  const usage = usageOf();
  for (const field of USAGE_FIELDS)
    for (const node of span.usage(field)) usage[field] = addKnown(usage[field], figureOf(node));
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
  return withArgs(AS.describeSpan, describe, name, failure === '' ? 'no message' : failure, id, parentId, traceId);
}
