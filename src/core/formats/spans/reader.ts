import * as z from 'zod';
import { oneLine } from '../../display/text';
import { plural } from '../../display/units';
import { groupBy } from '../../lists';
import type { Builder } from '../../model/builder';
import { amend } from '../../model/events';
import type { Run } from '../../model/run';
import type { TraceStatus } from '../../model/values';
import { documentOf, type JsonDocument } from '../../source/document';
import { isObject, Node, type Ref } from '../../source/node';
import { builderOfRun } from '../containers/runs';
import type { Format, RecordReader } from '../format';
import { digestOf } from '../shared/digest';
import { wholeRecord } from '../shared/nodes';
import { validateOrShow } from '../shared/validate';
import type { Aside, SpanAdapter } from './adapter';
import { Conversation } from './conversation';
import { idOf, isoTimeOf, millisecondsBetween, normalId, standalone } from './exact';
import { withLogRecords } from './logged';
import { type Span, spanOf, updated } from './span';
import { Transcript } from './transcript';
import { byOrder, type Tree, treeOf } from './tree';

/** The spans that share a trace id. */
interface SpanRun {
  id: string;
  spans: Span[];
  /** The agent's first span, or else the first of all. */
  lead: Span;
  order: bigint;
}

const USAGE_NOTE = 'Where nested spans report the same request, only the innermost counts.';
const spanSchema = z.object({});

function isOfAgent({ role }: Span): boolean {
  return role !== 'other';
}

function leads(span: Span, lead: Span): boolean {
  if (isOfAgent(span) !== isOfAgent(lead)) return isOfAgent(span);
  return span.start !== null && (lead.start === null || span.start < lead.start);
}

function runsOf(all: readonly Span[]): SpanRun[] {
  const runs = [...groupBy(all, ({ traceId }) => traceId)].map(([id, spans]) => {
    const lead = spans.reduce((best, span) => (leads(span, best) ? span : best));
    return { id, spans, lead, order: lead.start ?? 0n };
  });
  return runs.sort(byOrder);
}

/** A span is exported when it ends, so a run whose outermost span is there is over. */
function statusOf({ branches }: Tree): TraceStatus {
  const last = branches.findLast(({ isTop, span }) => isTop && isOfAgent(span))?.span;
  if (last && last.failure !== null && last.role !== 'tool') return 'failed';
  const hasEnded = branches.some(
    ({ span, isTop }) => span.end !== null && (span.parentId === null || (isTop && span.role === 'agent')),
  );
  return hasEnded ? 'completed' : 'unknown';
}

/** Children are written before their parents, so the spans are collected and the events wait for the end. */
class SpanReader implements RecordReader {
  private readonly spans: Span[] = [];
  /** By id. Most exporters write no updates, so it is filled only when one comes. */
  private readonly positions = new Map<string | null, number>();
  private positioned = 0;
  private readonly stated = new Map<string | null, Partial<Run>>();
  private readonly asides = new Map<string | number, Omit<Aside, 'node'> & { ref: Ref }>();

  constructor(
    private readonly builder: Builder,
    private readonly adapter: SpanAdapter,
  ) {}

  record(node: Node): void {
    if (this.adapter.isSpan(node.value)) this.add(node);
    else if (Array.from(this.collect(documentOf(node))).length === 0) {
      const [key = 'Record without spans'] = isObject(node.value) ? Object.keys(node.value) : [];
      this.builder.passOver(node);
      this.asides.set(this.asides.size, { ref: node.ref(), label: oneLine(key, 60) });
    }
  }

  *document(document: JsonDocument, root: unknown): Iterable<void> {
    if (this.adapter.isSpan(root)) this.add(wholeRecord(document));
    else yield* this.collect(document);
    this.finish();
  }

  finish(): void {
    const { builder } = this;
    const runs = runsOf(this.spans).filter((run) => this.declare(run));
    if (!builder.trace.apart) this.write(builder, runs);
    else for (const run of runs) this.write(builderOfRun(builder, run.id) ?? builder, [run]);

    builder.clock.now = null;
    for (const { ref, label, describe } of this.asides.values()) amend(builder.note(ref, label), { describe });
  }

  private write(builder: Builder, runs: readonly SpanRun[]): void {
    const ofAgent = runs.filter(({ lead }) => isOfAgent(lead));
    const ordered = [...ofAgent, ...runs.filter(({ lead }) => !isOfAgent(lead))];
    const origin = ordered.find(({ lead }) => lead.start !== null)?.lead.start ?? null;
    if (origin !== null) builder.trace.startedAt = isoTimeOf(origin);
    builder.trace.usageNotes.add(USAGE_NOTE);

    const conversation = new Conversation(builder);
    for (const { id, spans, lead } of ordered) {
      const tree = treeOf(builder, withLogRecords(spans), this.adapter);
      if (isOfAgent(lead)) {
        builder.clock.now = millisecondsBetween(origin, lead.start);
        builder.clock.markWait();
        builder.clock.markWork(builder.clock.now);
        if (ofAgent.length > 1) builder.marker(lead.ref, 'info', `Trace ${oneLine(id, 40)}`);
        builder.turn.stated(statusOf(tree));
      }
      conversation.startRun();
      new Transcript(tree, this.adapter, conversation, origin).write();
      builder.host = null;
    }
  }

  private declare({ id, lead, spans }: SpanRun): boolean {
    const { trace } = this.builder;
    // Hex may be asked for in either case.
    const spelled = trace.traceId !== null && normalId(trace.traceId) === id ? trace.traceId : id;
    const stated = this.stated.get(id);
    const label = `${oneLine(stated?.label ?? lead.name, 120)} · ${plural(spans.length, 'span')}`;
    return trace.declareRun({ ...stated, id: spelled, label });
  }

  private *collect(document: JsonDocument): Iterable<void> {
    for (const found of this.adapter.contents(document)) {
      if (found instanceof Node) this.add(standalone(found));
      else {
        const { node, run, ...aside } = found;
        if (run) this.stated.set(normalId(run.id), run);
        const digest = digestOf(node.value);
        if (!this.asides.has(digest)) this.asides.set(digest, { ...aside, ref: standalone(node).ref() });
      }
      yield;
    }
  }

  private add(node: Node): void {
    const { builder, adapter, spans } = this;
    if (!validateOrShow(builder, node, spanSchema, 'span')) return;
    const open = adapter.open(node);
    const position = (open.isUpdate ? this.positionOf(idOf(open.get('id'))) : undefined) ?? spans.length;
    const first = spans[position];
    if (!first) return void spans.push(spanOf(builder, open, node));
    const record = Node.from(first.ref);
    spans[position] = spanOf(builder, updated(adapter, record, node), record, node.ref());
  }

  private positionOf(id: string | null): number | undefined {
    for (let span; (span = this.spans[this.positioned]); this.positioned++)
      this.positions.set(span.id, this.positioned);
    return this.positions.get(id);
  }
}

/** The reading half of the format that holds this exporter's spans. */
export function spansOf(adapter: SpanAdapter): Required<Pick<Format, 'traits' | 'readDocument' | 'readRecords'>> {
  return {
    traits: { cacheAccounting: 'included' },
    readDocument: (document, { builder, head }) => new SpanReader(builder, adapter).document(document, head.root),
    readRecords: ({ builder }) => new SpanReader(builder, adapter),
  };
}
