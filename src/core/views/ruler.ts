// The marks beside the transcript. However long the run, an answer has at most one of each kind in each band of rows.
import * as z from 'zod';
import { hasFailed, isFiltering } from '../analysis/filter';
import { patternSchema } from '../analysis/search/pattern';
import type { TraceEvent } from '../model/events';
import { walk } from '../model/placement';
import type { EventId } from '../model/values';
import { runInBackground } from '../slices';
import { severityOn } from './findings';
import type { Inspection } from './inspection';
import { highlightsOf } from './overview';
import { viewSchema } from './params';
import { rowList } from './row-list';
import { hitsOf } from './search';

export const rulerParams = z.object({
  view: viewSchema,
  bands: z.int().min(1).max(200),
  /** Highlights and matches need the texts to be read, so they are asked apart and hold up nothing. */
  layer: z.union([z.enum(['events', 'highlights']), patternSchema]),
});
type RulerParams = z.infer<typeof rulerParams>;

export type RulerKind = 'prompt' | 'failure' | 'finding' | 'highlight' | 'match';

export interface RulerMark {
  kind: RulerKind;
  band: number;
  /** The first of the `count` events that it stands for, and the row that shows or holds that one. */
  id: EventId;
  row: number;
  count: number;
  /** What a highlight says. */
  text?: string;
}

/** A text also marks the event, and goes with the mark. */
type Test = [RulerKind, (event: TraceEvent) => boolean | string | undefined];

const EVENTS_PER_STEP = 2048;

async function testsOf(inspection: Inspection, { view, layer }: RulerParams, signal?: AbortSignal): Promise<Test[]> {
  if (layer === 'events') {
    const severityOf = severityOn(inspection);
    return [
      ['prompt', ({ kind, thread }) => kind === 'user' && !thread.parent],
      ['failure', hasFailed],
      ['finding', (event) => severityOf(event) !== null],
    ];
  }
  if (layer === 'highlights') {
    // Of two on one event, the more telling is kept.
    const texts = new Map(
      (await highlightsOf(inspection, signal)).toReversed().map(({ event, text }) => [event, text]),
    );
    return [['highlight', (event) => texts.get(event)]];
  }
  const matched = new Set((await hitsOf(inspection, layer, view.filter, signal)).map(({ event }) => event));
  return [['match', (event) => matched.has(event)]];
}

function* placeMarks(
  inspection: Inspection,
  { view, bands }: RulerParams,
  tests: Test[],
): Generator<void, RulerMark[]> {
  const list = rowList(inspection, view);
  const isFiltered = isFiltering(view.filter);
  const marks: RulerMark[] = [];
  const latest = new Map<RulerKind, RulerMark>();
  let [row, seen, next] = [-1, 0, list.at(0)?.event];
  for (const { event } of walk(inspection.trace.main.events)) {
    if (++seen % EVENTS_PER_STEP === 0) yield;
    // What lies in a closed sub-agent counts for that row. What a filter leaves out doesn't count.
    if (event === next) next = list.at(++row + 1)?.event;
    else if (isFiltered) continue;
    // The trace has grown during a pause.
    if (row >= list.length) break;
    for (const [kind, test] of tests) {
      const found = test(event);
      if (!found) continue;
      const band = Math.floor(((row + 0.5) / list.length) * bands);
      const last = latest.get(kind);
      if (last?.band === band) last.count++;
      else {
        const mark = { kind, band, id: event.id, row, count: 1, ...(found !== true && { text: found }) };
        marks.push(mark);
        latest.set(kind, mark);
      }
    }
  }
  return marks;
}

/** In reading order. */
export async function rulerMarks(
  inspection: Inspection,
  params: RulerParams,
  signal?: AbortSignal,
): Promise<RulerMark[]> {
  return runInBackground(placeMarks(inspection, params, await testsOf(inspection, params, signal)), signal);
}
