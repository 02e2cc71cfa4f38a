// An event's detail and its long texts, read from the file on demand.
import { isReport } from '../analysis/prose';
import { sectionsOf } from '../analysis/sections';
import { headOf } from '../display/text';
import { Fragments, readArguments, readBody, readFragment } from '../model/body';
import { prettyJson, type Readable, readableOf } from '../model/content';
import type { TraceEvent } from '../model/events';
import type { EventId } from '../model/values';
import { LIMITS } from '../source/limits';
import type { Ref } from '../source/node';
import { type CardText, cardTexts, openCall } from './cards';
import { excerptOf, fitMessage, MESSAGE_CHARS } from './excerpt';
import type { Inspection } from './inspection';
import { fragmentCount, ownBodyOf } from './rows';
import type { BodyPart, Detail } from './types';

const FRAGMENTS_PER_PAGE = 2000;

export function detailOf(event: TraceEvent): Detail {
  const base = { id: event.id, sections: sectionsOf(event) };
  if (event.kind !== 'call')
    return { ...base, callId: null, card: null, arguments: [], argumentFragments: 0, output: null, isReport: false };
  const output = event.output && excerptOf(readBody(event.output));
  return {
    ...base,
    ...openCall(event),
    callId: event.callId,
    argumentFragments: fragmentCount(event),
    output,
    isReport: isReport(event, output?.head ?? ''),
  };
}

/** The record as JSON or, where it is damaged or no JSON at all, as it stands in the file. */
function recordText(trace: Inspection['trace'], ref: Ref): string {
  const { file, start } = ref;
  // A page would show a lone CR as a space.
  const asStored = (): string =>
    file.text({ start, end: Math.min(ref.end, start + LIMITS.recordBytes) }).replace(/\r(?!\n)/g, '\n');
  const isDamaged =
    ref.path.parent === null &&
    trace.damage.some(({ extent }) => extent.file === file && extent.start === start && extent.end === ref.end);
  const value = isDamaged || ref.end - start > LIMITS.recordBytes ? undefined : file.stored(ref);
  return value === undefined ? asStored() : prettyJson(value);
}

function cardText(event: TraceEvent, part: BodyPart): CardText | undefined {
  if (event.kind === 'call') for (const each of cardTexts(event)) if (each.part === part) return each;
  return undefined;
}

/** The ending of a file name under which an editor shows the part. */
export function extensionOf(event: TraceEvent, part: BodyPart): string {
  return part === 'record' || part === 'input' ? 'json' : (cardText(event, part)?.extension ?? 'txt');
}

export function readPart(inspection: Inspection, event: TraceEvent, part: BodyPart): Readable {
  if (part === 'record') return { text: recordText(inspection.trace, event.ref), images: [] };
  if (event.kind !== 'call') return readableOf('body' in event ? readBody(event.body) : undefined);
  if (part === 'output' || part === 'body') return readableOf(readBody(event.output));
  if (part !== 'input') return readableOf(cardText(event, part)?.text);
  const input = readArguments(event.input);
  return { text: typeof input === 'string' ? input : prettyJson(input), images: [] };
}

export function textPage(
  inspection: Inspection,
  { id, part, offset }: { id: EventId; part: BodyPart; offset: number },
): { text: string; total: number; next: number | null } {
  const whole = inspection.remember(`text ${id} ${part}`, () => readPart(inspection, inspection.event(id), part).text);
  const text = headOf(whole.slice(offset, offset + MESSAGE_CHARS + 1), MESSAGE_CHARS);
  return { text, total: whole.length, next: offset + text.length < whole.length ? offset + text.length : null };
}

export function fragmentsPage(event: TraceEvent, offset: number): { total: number; fragments: string[] } {
  const body = ownBodyOf(event);
  const stored = readBody(event.extra?.pieces?.ref ?? null);
  const end = offset + FRAGMENTS_PER_PAGE;
  const page =
    body instanceof Fragments
      ? body.refs.slice(offset, end).map(readFragment)
      : Array.isArray(stored)
        ? stored.slice(offset, end).map(String)
        : [];
  return { total: fragmentCount(event), fragments: fitMessage(page.map((piece) => headOf(piece, MESSAGE_CHARS))) };
}
