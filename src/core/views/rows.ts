import { roundCost } from '../analysis/cost/run-cost';
import { isFiltering } from '../analysis/filter';
import { delegates, hasProseBody } from '../analysis/prose';
import { isWait, slowestToolMs, toolMsOf } from '../analysis/time/waits';
import { oneLine } from '../display/text';
import { plural } from '../display/units';
import { type Body, Fragments, readBody } from '../model/body';
import { BodyCache } from '../model/body-cache';
import { childrenOf, type Entry, type Fold, type TraceEvent } from '../model/events';
import { expectDrawing } from '../slices';
import { describeRow } from './cards';
import { BRIEF, excerptOf, fitMessage, PROSE } from './excerpt';
import { causesOf, findingsOn } from './findings';
import type { Inspection } from './inspection';
import { badgeOf, callLine, labelOf, roundLine, timedOf } from './lines';
import type { Page, View } from './params';
import { ancestorsOf, type Listed, rowList } from './row-list';
import type { Excerpt, Row, RowPage } from './types';

const FOLD_SAMPLE = 200;
const FOLD_LABELS = 3;
const KEPT_EXCERPTS = 100;

/** What an event was streamed as: a call's arguments, or any other event's text. */
export function ownBodyOf(event: TraceEvent): Body | null {
  return event.kind === 'call' ? event.input : 'body' in event ? event.body : null;
}

export function fragmentCount(event: TraceEvent): number {
  const body = ownBodyOf(event);
  return body instanceof Fragments ? body.refs.length : (event.extra?.pieces?.count ?? 0);
}

/** "5 records: attachment, progress" */
export function foldLabel({ children }: Fold): string {
  const labels = [...new Set(children.slice(0, FOLD_SAMPLE).map(labelOf))];
  const listed = labels.slice(0, FOLD_LABELS).join(', ') + (labels.length > FOLD_LABELS ? ', …' : '');
  return oneLine(`${plural(children.length, 'record')}: ${listed}`);
}

/** The last page is asked for again with each record of a growing trace. */
const excerpts = new BodyCache<Excerpt>(KEPT_EXCERPTS);

function textOf({ kind, body }: Entry): Excerpt | null {
  if (!body) return null;
  // A copy, since a slice would keep the whole text in memory.
  const excerpt = excerpts.get(body, () => structuredClone(excerptOf(readBody(body), kind === 'note' ? BRIEF : PROSE)));
  return excerpt.head || excerpt.images ? excerpt : null;
}

/** `Object.assign`, because spreading several objects into one would be most of a page's cost. */
function rowFor(inspection: Inspection, { event, depth }: Listed, isFlat: boolean): Row {
  const { trace } = inspection;
  const base = {
    id: event.id,
    depth,
    childCount: isFlat ? 0 : childrenOf(event).length,
    abandoned: event.abandoned || ancestorsOf(event).some(({ abandoned }) => abandoned),
    findings: findingsOn(inspection, event),
    causes: causesOf(inspection, event),
  };
  const { kind } = event;
  switch (kind) {
    case 'fold':
      return Object.assign(base, { kind, label: foldLabel(event) });
    case 'round':
      return Object.assign(roundLine(trace, event), base, { kind, cost: roundCost(inspection.pricing, event) });
    case 'call': {
      const toolMs = toolMsOf(event);
      const slowestMs = inspection.remember('slowest tool', () => slowestToolMs(trace));
      const weight = toolMs === null ? null : toolMs / (slowestMs || 1);
      return Object.assign(callLine(trace, event, describeRow(event)), base, {
        kind,
        weight,
        isWait: isWait(event),
        isProse: delegates(event),
      });
    }
    default:
      return Object.assign(base, timedOf(trace, event), {
        kind,
        label: labelOf(event),
        marker: event.extra?.marker ?? null,
        badge: badgeOf(event),
        text: textOf(event),
        isProse: hasProseBody(event),
        fragments: fragmentCount(event),
        sealed: event.extra?.sealed ?? null,
        hasSections: event.extra?.describe !== undefined,
      });
  }
}

export function rowsPage(inspection: Inspection, { view, offset, limit }: Page & { view: View }): RowPage {
  expectDrawing();
  const list = rowList(inspection, view);
  function* rows(): Iterable<Row> {
    for (let index = offset, listed; index < offset + limit && (listed = list.at(index)); index++) {
      yield rowFor(inspection, listed, isFiltering(view.filter));
    }
  }
  return { total: list.length, offset, rows: fitMessage(rows()) };
}
