import { oneLine } from '../../display/text';
import { plural } from '../../display/units';
import type { Builder } from '../../model/builder';
import { amend } from '../../model/events';
import { digestOf } from './digest';
import type { TraceStatus } from '../../model/values';
import { documentOf, type JsonDocument } from '../../source/document';
import { isObject, Node, type Ref } from '../../source/node';
import type { RecordReader } from '../format';
import { Attributes } from './attributes';
import { Conversation } from './conversation';
import { describeResource } from './detail';
import { isoTimeOf, millisecondsBetween, normalId, standalone } from './exact';
import { GROUP_KEYS, isSpan, MAX_GROUP_DEPTH, pathIn, PATHS, WRAPPER_KEYS } from './shapes';
import { readSpan, type Span } from './span';
import { Transcript } from './transcript';
import { byOrder, type Tree, treeOf } from './tree';

interface Group {
  id: string;
  spans: Span[];
  /** The agent's first span, or else the trace's. */
  lead: Span;
  order: bigint;
}

const USAGE_NOTE = 'Where nested spans report the same request, only the innermost counts.';

function isOfAgent({ role }: Span): boolean {
  return role !== 'other';
}

function leads(span: Span, lead: Span): boolean {
  if (isOfAgent(span) !== isOfAgent(lead)) return isOfAgent(span);
  return span.start !== null && (lead.start === null || span.start < lead.start);
}

/** A span is exported when it ends, so a run whose outermost span is there is over. */
function statusOf({ branches }: Tree): TraceStatus {
  const last = branches.findLast(({ isTop, span }) => isTop && isOfAgent(span))?.span;
  if (last?.failed && last.role !== 'tool') return 'failed';
  const hasEnded = branches.some(
    ({ span, isTop }) => span.end !== null && (span.parentId === null || (isTop && span.role === 'agent')),
  );
  return hasEnded ? 'completed' : 'unknown';
}

/** Collects spans from any kind of export. Children are written before their parents, so the events wait for the end. */
export class SpanReader implements RecordReader {
  private readonly groups = new Map<string, Group>();
  private readonly resources = new Map<string, { ref: Ref; label: string }>();
  private readonly strangers: { ref: Ref; label: string }[] = [];

  constructor(private readonly builder: Builder) {}

  record(node: Node): void {
    const steps = this.collect(documentOf(node))[Symbol.iterator]();
    if (isSpan(node.value) || (pathIn(node.value, PATHS.spanId) && pathIn(node.value, PATHS.start))) this.add(node);
    else if (steps.next().done) {
      const [key] = isObject(node.value) ? Object.keys(node.value) : [];
      this.strangers.push({ ref: node.ref(), label: oneLine(key ?? 'Record without spans', 60) });
    } else while (!steps.next().done);
  }

  *readDocument(document: JsonDocument, root: unknown): Iterable<void> {
    if (isSpan(root)) {
      // Taken, so that the span's fields aren't listed again as unread members.
      for (const key of document.keys) document.get(key);
      this.add(Node.from(document.ref));
    } else yield* this.collect(document);
    this.finish();
  }

  finish(): void {
    const { builder } = this;
    const { trace } = builder;
    const chosen = this.choose([...this.groups.values()].sort(byOrder));
    const started = chosen.filter(({ lead }) => lead.start !== null);
    const origin = (started.find(({ lead }) => isOfAgent(lead)) ?? started[0])?.lead.start ?? null;
    if (origin !== null) trace.startedAt = isoTimeOf(origin);
    trace.usageNotes.add(USAGE_NOTE);

    const conversation = new Conversation(builder);
    const runs = chosen.filter(({ lead }) => isOfAgent(lead));
    for (const { id, spans, lead } of [...runs, ...chosen.filter((group) => !isOfAgent(group.lead))]) {
      const tree = treeOf(builder, spans);
      if (isOfAgent(lead)) {
        builder.clock.now = millisecondsBetween(origin, lead.start);
        builder.clock.markWait();
        builder.clock.markWork(builder.clock.now);
        if (runs.length > 1) builder.marker(lead.ref, 'info', `Trace ${oneLine(id, 40)}`);
        builder.thread.status = statusOf(tree);
      }
      conversation.startTrace();
      new Transcript(tree, conversation, origin).write();
      builder.host = null;
    }

    builder.clock.now = null;
    for (const { ref, label } of this.resources.values())
      amend(builder.note(ref, label), { describe: describeResource });
    for (const { ref, label } of this.strangers) builder.note(ref, label);
  }

  private choose(groups: Group[]): Group[] {
    const { trace } = this.builder;
    const asked = trace.traceId;
    return groups.filter(({ id, lead, spans }) =>
      trace.declareRun({
        // Hex may be asked for in either case.
        id: asked !== null && normalId(asked) === id ? asked : id,
        label: `${lead.name} · ${plural(spans.length, 'span')}`,
      }),
    );
  }

  private *collect(document: JsonDocument, depth = 0): Iterable<void> {
    if (depth > MAX_GROUP_DEPTH) return;
    // Some query APIs list spans where others list groups of them.
    const isListedSpan =
      depth > 0 && document.keys.includes('name') && PATHS.start.some(([key]) => document.keys.includes(key));
    if (isListedSpan && !document.keys.includes('spans')) {
      this.add(standalone(Node.from(document.ref)));
      yield;
      return;
    }
    for (const key of document.keys) {
      if (key === 'resource') this.addResource(document.get(key));
      else if (key === 'spans') {
        for (const span of document.items(key)) {
          this.add(standalone(span));
          yield;
        }
      } else if (GROUP_KEYS.includes(key)) {
        for (const group of document.documents(key)) yield* this.collect(group, depth + 1);
      } else if (WRAPPER_KEYS.includes(key)) yield* this.collect(documentOf(document.get(key)), depth + 1);
    }
  }

  private addResource(node: Node): void {
    const mark = digestOf(node.value);
    if (!node.exists || this.resources.has(mark)) return;
    const service = new Attributes(node.value).text(['service.name']);
    const label = service ? `Service ${oneLine(service, 60)}` : 'Resource';
    this.resources.set(mark, { ref: standalone(node).ref(), label });
  }

  private add(node: Node): void {
    const span = readSpan(this.builder, node);
    if (!span) return;
    const group = this.groups.get(span.traceId) ?? { id: span.traceId, spans: [], lead: span, order: 0n };
    this.groups.set(group.id, group);
    group.spans.push(span);
    if (leads(span, group.lead)) group.lead = span;
    group.order = group.lead.start ?? 0n;
  }
}
