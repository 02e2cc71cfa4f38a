// One event, or a sub-agent's work, as text for the clipboard.
import { sectionsOf } from '../analysis/sections';
import { formatCount } from '../display/units';
import { readArguments, readBody } from '../model/body';
import { prettyJson } from '../model/content';
import { childrenOf, statusOf, type TraceEvent } from '../model/events';
import { siblingsOf, walk } from '../model/placement';
import type { Trace } from '../model/trace';
import type { EventId } from '../model/values';
import type { Inspection } from '../views/inspection';
import { labelOf, timedOf } from '../views/lines';
import { markdownOf } from './markdown';

export interface CopyRequest {
  id: EventId;
  format: 'markdown' | 'json';
  /** With the work that hangs under it. */
  nested: boolean;
}

/** The text crosses the extension host's thread in one piece. */
const MAX_COPY_CHARS = 8_000_000;

/** A round stands for its response, which is the rows after it. */
function eventsOf(trace: Trace, event: TraceEvent): readonly TraceEvent[] {
  if (event.kind === 'fold') return childrenOf(event);
  if (event.kind !== 'round') return [event];
  const siblings = siblingsOf(trace, event);
  const rest = siblings.slice(siblings.indexOf(event) + 1).filter(({ thread }) => thread === event.thread);
  const end = rest.findIndex(({ kind }) => kind === 'round' || kind === 'user');
  return [event, ...(end < 0 ? rest : rest.slice(0, end))];
}

function contentOf(event: TraceEvent): object {
  switch (event.kind) {
    case 'call':
      return {
        id: event.callId,
        name: event.name,
        status: statusOf(event),
        arguments: readArguments(event.input) ?? null,
        result: readBody(event.output) ?? null,
      };
    case 'round':
      return { label: labelOf(event), model: event.model, status: event.status, usage: event.usage };
    case 'fold':
      return {};
    default: {
      const record = event.kind === 'note' && !event.body ? event.ref.file.read(event.ref) : undefined;
      return { label: event.label, content: readBody(event.body) ?? record ?? null, sealed: event.extra?.sealed };
    }
  }
}

/** A flat list, in which `depth` tells what hangs under what: the file sets how deep that goes. */
function* jsonOf(trace: Trace, events: readonly TraceEvent[], nested: boolean, isList: boolean): Iterable<string> {
  let separator = isList ? '[\n' : '';
  for (const { event, depth } of walk(events, ({ kind }) => nested || kind === 'fold')) {
    const sections = sectionsOf(event);
    const json = prettyJson({
      kind: event.kind,
      depth: isList ? depth : undefined,
      ...contentOf(event),
      ...timedOf(trace, event),
      rewound: event.abandoned || undefined,
      details: sections.length > 0 ? sections : undefined,
    });
    yield separator + (isList ? `  ${json.replaceAll('\n', '\n  ')}` : json);
    separator = ',\n';
  }
  if (isList) yield '\n]';
}

export function copyText(inspection: Inspection, { id, format, nested }: CopyRequest): string {
  const { trace, pricing } = inspection;
  const event = inspection.event(id);
  const events = eventsOf(trace, event);
  const isList = nested || event.kind === 'round' || event.kind === 'fold';
  const pieces = format === 'json' ? jsonOf(trace, events, nested, isList) : markdownOf(events, pricing, { nested });
  let text = '';
  for (const piece of pieces) {
    text += piece;
    if (text.length > MAX_COPY_CHARS) {
      throw new Error(`That is more than ${formatCount(MAX_COPY_CHARS)} characters, too much to copy.`);
    }
  }
  return `${text.trimEnd()}\n`;
}
