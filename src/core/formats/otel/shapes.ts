// Where each kind of export keeps its spans, and each span its ids and times.
import { isObject, memberOf } from '../../source/node';
import { firstPathIn, type Path } from '../shared/nodes';
import type { SpanField } from '../spans/adapter';

/** Lists whose elements hold spans further down: OTLP, Tempo and Jaeger. */
export const GROUP_KEYS = [
  'resourceSpans',
  'resource_spans',
  'batches',
  'scopeSpans',
  'scope_spans',
  'instrumentationLibrarySpans',
  'data',
  'traces',
];
/** The query APIs of Tempo and Jaeger wrap an OTLP export in one of these. */
export const WRAPPER_KEYS = ['trace', 'result'];
export const MAX_GROUP_DEPTH = 5;

export const PATHS = {
  traceId: [['traceId'], ['traceID'], ['trace_id'], ['context', 'trace_id'], ['_spanContext', 'traceId']],
  id: [['spanId'], ['spanID'], ['span_id'], ['context', 'span_id'], ['_spanContext', 'spanId']],
  parentId: [
    ['parentSpanId'],
    ['parentSpanID'],
    ['parent_span_id'],
    ['parent_id'],
    ['parent', 'span_id'],
    ['parentSpanContext', 'spanId'],
  ],
  name: [['name'], ['operationName']],
  start: [['startTimeUnixNano'], ['start_time_unix_nano'], ['start_time'], ['startTime']],
  end: [['endTimeUnixNano'], ['end_time_unix_nano'], ['end_time'], ['endTime']],
  duration: [['duration']],
  status: [['status', 'code'], ['status', 'status_code'], ['status_code'], ['status']],
  error: [['status', 'message'], ['status', 'description'], ['status_message']],
} as const satisfies Record<SpanField, readonly Path[]>;

const ATTRIBUTES: readonly Path[] = [['attributes']];

/** An application's log line may carry a span's id too, but has at most one of a span's other fields beside it. */
export function isSpan(value: unknown): boolean {
  const has = (paths: readonly Path[]): boolean => firstPathIn(value, paths) !== undefined;
  return has(PATHS.id) && [PATHS.name, PATHS.start, ATTRIBUTES].filter(has).length >= 2;
}

/** For recognition, which has plain values. */
export function* spansIn(value: unknown, depth = 0): Iterable<unknown> {
  if (!isObject(value) || depth > MAX_GROUP_DEPTH) return;
  if (isSpan(value)) yield value;
  for (const key of ['spans', ...GROUP_KEYS, ...WRAPPER_KEYS]) {
    const member = memberOf(value, key);
    for (const group of Array.isArray(member) ? member : [member]) yield* spansIn(group, depth + 1);
  }
}
