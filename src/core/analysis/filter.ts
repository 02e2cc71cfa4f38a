// Which events a filter lets through.
import * as z from 'zod';
import { statusOf, type TraceEvent } from '../model/events';
import { EVENT_KINDS, type EventId, isFailure } from '../model/values';

export const filterSchema = z.object({
  kinds: z.array(z.enum(EVENT_KINDS)).optional(),
  tools: z.array(z.string()).optional(),
  failuresOnly: z.boolean().optional(),
  /** The call that started a sub-agent, or `main` for the work outside all sub-agents. */
  agent: z.union([z.int().nonnegative(), z.literal('main')]).optional(),
  minDurationMs: z.number().nonnegative().optional(),
});
export type Filter = z.infer<typeof filterSchema>;

export function hasFailed(event: TraceEvent): boolean {
  if (event.kind === 'call') return isFailure(statusOf(event));
  if (event.kind === 'round') return event.status === 'failed' || event.status === 'cut-off';
  return event.extra?.marker === 'error';
}

function isInAgent(event: TraceEvent, agent: EventId | 'main'): boolean {
  if (agent === 'main') return event.thread.parent === null;
  for (let thread = event.thread; thread.parent; thread = thread.parent) if (thread.call?.id === agent) return true;
  return false;
}

export function matchesFilter(
  event: TraceEvent,
  { kinds, tools, failuresOnly, agent, minDurationMs }: Filter,
): boolean {
  if (event.kind === 'fold') return false;
  if (kinds?.length ? !kinds.includes(event.kind) : event.kind === 'note') return false;
  if (tools?.length && !(event.kind === 'call' && tools.includes(event.name))) return false;
  if (failuresOnly && !hasFailed(event)) return false;
  if (minDurationMs && (event.durationMs ?? -1) < minDurationMs) return false;
  return agent === undefined || isInAgent(event, agent);
}

export function isFiltering(filter: Filter | undefined): filter is Filter {
  const { kinds, tools, failuresOnly, agent, minDurationMs } = filter ?? {};
  return [kinds?.length, tools?.length, failuresOnly, agent !== undefined, minDurationMs].some(Boolean);
}
