// From a provider's refusal, as it was pasted, to the event that it names.
import type { TraceEvent } from '../model/events';
import type { Trace } from '../model/trace';
import type { EventId } from '../model/values';
import { ReadWindow } from '../source/bytes';
import { entryOf, type SourceFile } from '../source/file';
import { findLayout } from '../source/layout';
import { type Ref, refAt } from '../source/node';
import { eventAtOffset } from '../analysis/anchors';
import { causeWordedBy } from '../rules/demands/pasted';
import { idWordsOf } from '../rules/demands/wording';
import type { Inspection } from './inspection';
import { type Location, locationOf } from '../analysis/location';

export interface NamedEvent {
  id: EventId;
  location: Location;
  /** False where a log doesn't store the request, so that the message was found by counting turns. */
  isExact: boolean;
}

/** `messages.14`, `messages[3].content[0]`, `messages.[2].role`, `input[5]`. */
const MESSAGE_PATH = /\b(messages|input)(?:\.?\[|\.)(\d+)\]?(?:\.(content|tool_calls)(?:\.?\[|\.)(\d+))?/;
const ITEM_ID = /^(?:rs|msg|fc|ctc|ws)_[A-Za-z0-9_-]{4,}$/;
const MAX_ITEM_IDS = 3;
const SEARCH_BYTES = 2 ** 20;

/** Of several events with the id, the one that has a finding is the one that was refused. */
function byCallId({ trace, check }: Inspection, words: readonly string[]): TraceEvent | undefined {
  const named = new Map<string | null, TraceEvent[]>(words.map((word) => [word, []]));
  for (const call of trace.calls) named.get(call.callId)?.push(call);
  for (const [result, { callId }] of trace.facts.orphans) named.get(callId)?.push(result);
  for (const { result, call } of trace.facts.duplicateResults) named.get(call.callId)?.push(result);
  const events = [...named.values()].flat();
  const faulty = new Set(check.findings.map(({ event }) => event));
  return events.find((event) => faulty.has(event)) ?? events[0];
}

/** The model keeps no ids of items other than calls, so these are looked for in the bytes. */
function byItemId(trace: Trace, file: SourceFile, words: readonly string[]): TraceEvent | undefined {
  const window = new ReadWindow(file.bytes);
  for (const id of words.filter((word) => ITEM_ID.test(word)).slice(0, MAX_ITEM_IDS)) {
    for (let start = 0; start < file.bytes.size; start += SEARCH_BYTES) {
      const index = window.slice(start, start + SEARCH_BYTES + id.length + 2).indexOf(`"${id}"`);
      const event = index < 0 ? undefined : eventAtOffset(trace, file, start + index)?.event;
      if (event) return event;
    }
  }
  return undefined;
}

/** The element of the request's list; null if the list has no such element, and undefined if there is no list. */
function elementOf(file: SourceFile, list: string, index: number): Ref | null | undefined {
  const layout = findLayout(file.bytes, Infinity);
  if (layout?.kind !== 'single') return undefined;
  const { outline } = layout;
  const array = outline.isArray ? outline : outline.arrays.get(outline.keys.lastIndexOf(list));
  const span = array && entryOf(array, index);
  return span && file.refTo(span.start, span.end);
}

/** A log's history alternates from its last compaction: a prompt or results, then a response. */
function byCounting({ main }: Trace, index: number): TraceEvent | undefined {
  const live = main.events.filter(({ abandoned }) => !abandoned);
  const compaction = live.findLast(({ extra }) => extra?.marker === 'compaction');
  const start = compaction?.extra?.keptFrom ?? compaction?.id ?? 0;
  const context = live.filter(({ id }) => id >= start);
  // A response that failed or was aborted is not sent again.
  const rounds = context.filter((event) => event.kind === 'round').filter(({ status }) => status === 'completed');
  if (index % 2 === 1) return rounds[(index - 1) / 2];
  const [before, after] = [rounds[index / 2 - 1], rounds[index / 2]];
  if (index > 0 && !before) return undefined;
  const isBetween = ({ id }: TraceEvent): boolean => id > (before?.id ?? -1) && id < (after?.id ?? Infinity);
  return before?.calls[0] ?? context.find((event) => event.kind === 'user' && isBetween(event));
}

function named(event: TraceEvent | undefined, isExact: boolean): NamedEvent | null {
  return event ? { id: event.id, location: locationOf(event.ref), isExact } : null;
}

function byWording({ trace, check }: Inspection, text: string): NamedEvent | null {
  const cause = causeWordedBy(trace, check.findings, text);
  if (!cause) return null;
  const { ref, event = eventAtOffset(trace, ref.file, ref.file.spanOf(ref).start)?.event } = cause;
  return event ? { id: event.id, location: locationOf(ref), isExact: true } : null;
}

export function eventNamedBy(inspection: Inspection, text: string): NamedEvent | null {
  const { trace } = inspection;
  const [file] = trace.files;
  if (!file) return null;
  const words = idWordsOf(text);
  const identified = byCallId(inspection, words) ?? byItemId(trace, file, words);
  if (identified) return named(identified, true);

  const [, list, index, part, partIndex] = MESSAGE_PATH.exec(text) ?? [];
  const element = list ? elementOf(file, list, Number(index)) : undefined;
  if (element === undefined) {
    const worded = byWording(inspection, text);
    if (worded) return worded;
    // A message that names a call which is not here is about another trace.
    const namesOtherCall = words.some((word) => /^(?:srv)?toolu_|^call_(?!id)/.test(word));
    return list === 'messages' && !namesOtherCall ? named(byCounting(trace, Number(index)), false) : null;
  }
  const place = element && (part ? refAt(element, part, Number(partIndex)) : element);
  return place && named(eventAtOffset(trace, file, file.spanOf(place).start)?.event, true);
}
