// What this trace can be filtered by.
import { oneLine } from '../display/text';
import { eachEvent } from '../model/placement';
import type { Trace } from '../model/trace';
import { EVENT_KINDS, type EventId, type EventKind } from '../model/values';
import { describeCall } from './cards';

export interface FilterChoices {
  kinds: { kind: EventKind; count: number }[];
  /** The most used first. */
  tools: { name: string; count: number }[];
  /** By the call that started each. */
  agents: { id: EventId; label: string }[];
  hasDurations: boolean;
}

/** A longer list would be too long to pick from. */
const MAX_CHOICES = 300;

export function filterChoices(trace: Trace): FilterChoices {
  const kinds = new Map<EventKind, number>();
  const tools = new Map<string, number>();
  const agents: FilterChoices['agents'] = [];
  let hasDurations = false;
  for (const event of eachEvent(trace)) {
    if (event.kind !== 'fold') kinds.set(event.kind, (kinds.get(event.kind) ?? 0) + 1);
    hasDurations ||= event.durationMs !== null;
    if (event.kind !== 'call') continue;
    tools.set(event.name, (tools.get(event.name) ?? 0) + 1);
    if (event.subAgent && agents.length < MAX_CHOICES) {
      const label = [event.subAgent.name, describeCall(event).headline].filter(Boolean).join(': ');
      agents.push({ id: event.id, label: oneLine(label, 60) });
    }
  }
  return {
    kinds: EVENT_KINDS.map((kind) => ({ kind, count: kinds.get(kind) ?? 0 })).filter(({ count }) => count > 0),
    tools: [...tools]
      .map(([name, count]) => ({ name, count }))
      .sort((a, b) => b.count - a.count)
      .slice(0, MAX_CHOICES),
    agents,
    hasDurations,
  };
}
