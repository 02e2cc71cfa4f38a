import * as z from 'zod';
import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import type { Extra, TraceEvent } from '../../model/events';
import { addKnown } from '../../model/usage';
import { decoders } from '../../source/decoders';
import type { JsonDocument } from '../../source/document';
import { isObject, type Node, valueAt } from '../../source/node';
import type { Format, ReadContext } from '../format';
import { validate, validateOrShow } from '../shared/validate';
import { describeEvent, describeTrace } from './detail';
import { noteMeasurements, measuredMs } from './measurements';
import { Sequence } from './sequence';

const eventSchema = z.object({ id: z.string(), parent_id: z.string().nullish(), kind: z.string() });
const exitSchema = z.object({ exit_code: z.int().nullish() }).nullish();
const CALL_KINDS = new Set(['tool', 'verification', 'environment']);
const DETAIL = decoders('evidence', { describeEvent });

/** Parents mean "comes after", so events are not nested under them. */
function showEvent(builder: Builder, node: Node, id: string, kind: string): TraceEvent {
  const shortLabel = node.at('short_label').string;
  const label = oneLine(node.at('label').string ?? shortLabel ?? id);
  const account = node.at('interpretation', 'what');
  const state = node.at('evidence_state').string;
  const extra: Extra = { badge: state && oneLine(state, 30), describe: DETAIL.describeEvent };
  if (!CALL_KINDS.has(kind)) return builder.step(node, label, account, extra);

  const call = builder.call(node, {
    id: node.at('id'),
    name: oneLine(shortLabel ?? kind, 60),
    expectsResult: false,
    extra: { ...extra, headline: label },
  });
  const exitCode = node.at('observed', 'exit_code').number;
  const status = exitCode === undefined ? 'unknown' : exitCode === 0 ? 'ok' : 'error';
  return builder.finish(call, node.at('observed'), { status, output: account, durationMs: null });
}

function timeEvent(builder: Builder, event: TraceEvent, observed: Node): void {
  const wallTime = observed.at('wall_time_ms');
  const ref = wallTime.at('value').ref();
  builder.clock.time(event, { durationMs: measuredMs(wallTime), basis: 'measured', ref });
  builder.clock.markWork(epochMs(observed.at('ended_at').string));
}

function* readTrace(document: JsonDocument, { builder }: ReadContext): Iterable<void> {
  const { trace, thread } = builder;
  const version = document.get('schema_version');
  builder.saw.version(version, version.string ?? version.number, '1.x');
  const title = document.get('title').string;
  trace.title = title ? oneLine(title, 200) : null;
  trace.sections.push(...describeTrace(document));
  noteMeasurements(builder, document.get('environment'));
  const model = document.get('agent').at('model').string;
  if (model) trace.models.add(model);
  const success = document.get('task').at('success').value;
  if (typeof success === 'boolean') builder.turn.stated(success ? 'completed' : 'failed');

  if (document.count('events') === null) {
    builder.saw.badField(document.get('events'), { holder: 'trace', field: 'events', expected: 'a list' });
  }
  const sources = document.get('source_ids').value;
  const declared = Array.isArray(sources) ? new Set(sources) : null;
  const sequence = new Sequence(builder);
  for (const node of document.items('events')) {
    yield;
    const observed = node.at('observed');
    builder.clock.now = epochMs(observed.at('started_at').string);
    const fields = validateOrShow(builder, node, eventSchema, 'event');
    if (!fields) {
      sequence.skip(node);
      continue;
    }
    const event = showEvent(builder, node, fields.id, fields.kind);
    timeEvent(builder, event, observed);
    if (fields.kind === 'inference') thread.modelMs = addKnown(thread.modelMs, event.durationMs);
    sequence.add(node, fields.id, event);
    validate(builder, observed, exitSchema, 'observation', event);
    noteMeasurements(builder, observed, event);
    for (const cited of declared ? node.at('source_ids').items() : []) {
      const source = cited.string;
      builder.saw.citations.add(source !== undefined && !declared?.has(source) && { ref: cited.ref(), event, source });
    }
  }
}

function isEvidenceEvent(event: unknown): boolean {
  return isObject(event) && 'evidence_state' in event && ('observed' in event || 'interpretation' in event);
}

/** A run told as a sequence of events, each of which says how well it is evidenced. */
export const evidence: Format = {
  id: 'evidence',
  label: 'evidence trace',
  traits: { cacheAccounting: 'unknown', epochClock: true, closedLineage: true },
  recognise: ({ root }) =>
    (Array.isArray(root.events) && root.events.some(isEvidenceEvent)) ||
    ('trace_id' in root && ('timeline_semantics' in root || valueAt(root.task, 'evidence_state') !== undefined)),
  readDocument: readTrace,
};
