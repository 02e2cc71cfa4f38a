import { oneLine } from '../../display/text';
import type { Usage } from '../../model/values';
import { decoders } from '../../source/decoders';
import { documentOf, type JsonDocument } from '../../source/document';
import { Node } from '../../source/node';
import { firstAt, firstPathIn, wholeRecord } from '../shared/nodes';
import type { Aside, MessagePart, OpenSpan, Role, Side, SpanAdapter, SpanField, WorkField } from '../spans/adapter';
import { Attributes, eventsOf } from './attributes';
import { COST_PARTS, ERROR_NAMES, NAMES, roleOf, USAGE_NAMES } from './conventions';
import { DETAIL } from './detail';
import { asGeminiSpan, eventNameOf, isWorkRecord, openWorkRecord } from './gemini-cli';
import { messagesOf } from './messages';
import { GROUP_KEYS, isSpan, MAX_GROUP_DEPTH, PATHS, WRAPPER_KEYS } from './shapes';

const AS = decoders('otel.adapter', {
  withoutOperation: (name: unknown) =>
    typeof name === 'string'
      ? oneLine(name, 120).replace(/^(?:execute_tool|invoke_agent|tools\/call) /, '') || null
      : null,
});

const isSpanField = (field: string): field is SpanField => field in PATHS;

class OtelSpan implements OpenSpan {
  readonly role: Role;
  private readonly node: Node;

  constructor(private readonly attributes: Attributes) {
    this.node = attributes.owner;
    this.role = roleOf(attributes);
  }

  get mayBeRelayed(): boolean {
    return this.attributes.hasAny(['mcp.method.name']);
  }

  get failed(): boolean {
    const { attributes } = this;
    const code = this.get('status')?.value ?? attributes.value('otel.status_code');
    if (code === 2 || (typeof code === 'string' && /error$|^2$/i.test(code))) return true;
    if (attributes.value('gen_ai.tool.status') === 'error') return true;
    return attributes.value('error') === true || attributes.text(['error.type']) !== null;
  }

  /** Jaeger, which gives a duration in place of an end, counts microseconds. */
  get timeUnit(): bigint {
    const { value } = this.node;
    return firstPathIn(value, PATHS.start)?.[0] === 'startTime' && !firstPathIn(value, PATHS.end) ? 1000n : 1n;
  }

  get(field: SpanField | WorkField): Node | null {
    const { node, attributes } = this;
    if (field === 'parentId') return firstAt(node, PATHS.parentId) ?? this.parentReference();
    if (field === 'error') return this.error();
    if (isSpanField(field)) return firstAt(node, PATHS[field]);
    if (field === 'callId') return attributes.text(NAMES.callId);
    if (field !== 'tool' && field !== 'agent') return attributes.get(NAMES[field]);
    return attributes.text(NAMES[field]) ?? this.get('name')?.via(AS.withoutOperation) ?? null;
  }

  usage(field: keyof Usage): Node[] {
    const whole = this.attributes.get(USAGE_NAMES[field]);
    if (whole) return [whole];
    return field === 'costUsd'
      ? COST_PARTS.map((names) => this.attributes.get(names)).filter((part) => part !== null)
      : [];
  }

  messages(side: Side): MessagePart[] {
    return messagesOf(this.attributes, side);
  }

  /** Jaeger lists references, of which only some are to a parent. */
  private parentReference(): Node | null {
    const references = this.node.at('references').items();
    const parent = references.find((reference) => reference.at('refType').value === 'CHILD_OF') ?? references[0];
    return parent?.at('spanID') ?? null;
  }

  private error(): Node | null {
    const message = firstAt(this.node, PATHS.error);
    if (message?.string) return message;
    const holders = [...eventsOf(this.node).map((event) => new Attributes(event)), this.attributes];
    return holders.map((holder) => holder.text(ERROR_NAMES)).find(Boolean) ?? null;
  }
}

function resourceOf(node: Node): Aside[] {
  const service = new Attributes(node).text(['service.name'])?.string;
  const label = service ? `Service ${oneLine(service, 60)}` : 'Resource';
  return node.exists ? [{ node, label, describe: DETAIL.resource }] : [];
}

function* contents(document: JsonDocument, depth = 0): Iterable<Node | Aside> {
  const { keys } = document;
  // Some query APIs list spans where others list groups of them.
  const isListedSpan =
    depth > 0 && keys.includes('name') && !keys.includes('spans') && PATHS.start.some(([key]) => keys.includes(key));
  if (depth > MAX_GROUP_DEPTH) return;
  if (depth === 0 && (keys.includes('hrTime') || keys.includes('scopeMetrics'))) {
    const node = wholeRecord(document);
    yield {
      node,
      label: keys.includes('hrTime') ? oneLine(eventNameOf(node.value) ?? 'Log record', 60) : 'Metrics',
    };
    return;
  }
  if (isListedSpan) yield Node.from(document.ref);
  for (const key of isListedSpan ? [] : keys) {
    if (key === 'resource') yield* resourceOf(document.get(key));
    else if (key === 'spans') yield* document.items(key);
    else if (WRAPPER_KEYS.includes(key) || (key === 'data' && document.count(key) === null))
      yield* contents(documentOf(document.get(key)), depth + 1);
    else if (GROUP_KEYS.includes(key)) for (const group of document.documents(key)) yield* contents(group, depth + 1);
  }
}

export const otelSpans: SpanAdapter = {
  // Once the file is known to be an export, an id and a start are enough.
  isSpan: (record) =>
    isSpan(record) ||
    isWorkRecord(record) ||
    Boolean(firstPathIn(record, PATHS.id) && firstPathIn(record, PATHS.start)),
  contents,
  open(span) {
    const attributes = new Attributes(span);
    return isWorkRecord(span.value) ? openWorkRecord(span) : asGeminiSpan(new OtelSpan(attributes), attributes);
  },
  describe: DETAIL.span,
};
