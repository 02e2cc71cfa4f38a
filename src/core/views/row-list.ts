// Which events the transcript lists, and at what index.
import { type Filter, isFiltering, matchesFilter } from '../analysis/filter';
import { countWhile } from '../lists';
import { childrenOf, type TraceEvent } from '../model/events';
import { walk } from '../model/placement';
import type { Trace } from '../model/trace';
import type { EventId } from '../model/values';
import type { Inspection } from './inspection';
import type { View } from './params';

export interface Listed {
  event: TraceEvent;
  depth: number;
}

export interface RowList {
  length: number;
  at(index: number): Listed | undefined;
  indexOf(event: TraceEvent): number;
}

/** From the parent up to the top. */
export function ancestorsOf(event: TraceEvent): TraceEvent[] {
  const ancestors: TraceEvent[] = [];
  for (let { parent } = event; parent; parent = parent.parent) ancestors.push(parent);
  return ancestors;
}

function filteredList(trace: Trace, filter: Filter): RowList {
  const events: TraceEvent[] = [];
  for (const { event } of walk(trace.main.events)) if (matchesFilter(event, filter)) events.push(event);
  return {
    length: events.length,
    at: (index) => events[index] && { event: events[index], depth: 0 },
    indexOf: (event) => events.indexOf(event),
  };
}

/** Rows are added in the order of their ids. */
function positionIn(list: readonly TraceEvent[], event: TraceEvent): number {
  const position = countWhile(list, ({ id }) => id < event.id);
  return list[position] === event ? position : list.indexOf(event);
}

/** The top-level list with the expanded parts spliced in, at a cost that depends only on those parts. */
function nestedList(trace: Trace, expandedIds: readonly EventId[]): RowList {
  const top = trace.main.events;
  const expanded = new Set(expandedIds);
  const splices = [...expanded]
    .flatMap((id) => trace.events[id] ?? [])
    .filter((event) => !event.parent && childrenOf(event).length > 0)
    .map((event) => ({
      after: positionIn(top, event),
      rows: [...walk(childrenOf(event), ({ id }) => expanded.has(id))],
    }))
    .sort((a, b) => a.after - b.after);

  return {
    length: splices.reduce((length, { rows }) => length + rows.length, top.length),
    at(index) {
      let position = index;
      for (const { after, rows } of splices) {
        if (position <= after) break;
        const nested = rows[position - after - 1];
        if (nested) return { event: nested.event, depth: nested.depth + 1 };
        position -= rows.length;
      }
      const event = top[position];
      return event && { event, depth: 0 };
    },
    indexOf(event) {
      const position = positionIn(top, ancestorsOf(event).at(-1) ?? event);
      const before = splices.reduce((sum, { after, rows }) => sum + (after < position ? rows.length : 0), position);
      if (!event.parent) return before;
      const inside =
        splices.find(({ after }) => after === position)?.rows.findIndex((row) => row.event === event) ?? -1;
      return inside < 0 ? -1 : before + 1 + inside;
    },
  };
}

export function rowList(inspection: Inspection, { expanded, filter }: View): RowList {
  const { trace } = inspection;
  if (isFiltering(filter))
    return inspection.remember(`rows ${JSON.stringify(filter)}`, () => filteredList(trace, filter));
  return inspection.remember(`rows ${expanded.join()}`, () => nestedList(trace, expanded));
}

/** The event's index, in a view that has its ancestors expanded. */
export function rowOf(
  inspection: Inspection,
  { view, id }: { view: View; id: EventId },
): { index: number | null; expanded: EventId[] } {
  const event = inspection.event(id);
  const needed = isFiltering(view.filter) ? [] : ancestorsOf(event).map((ancestor) => ancestor.id);
  const expanded = [...new Set([...view.expanded, ...needed])];
  const index = rowList(inspection, { ...view, expanded }).indexOf(event);
  return { index: index < 0 ? null : index, expanded };
}
