// Between events and the source text.
import { Fragments } from '../model/body';
import type { TraceEvent } from '../model/events';
import { eachEvent } from '../model/placement';
import type { Trace } from '../model/trace';
import type { EventId } from '../model/values';
import { readRange, ReadWindow } from '../source/bytes';
import type { Span } from '../source/file';
import type { Ref } from '../source/node';
import { Byte } from '../source/scanner';
import { eventAtOffset, fileAt } from '../analysis/anchors';
import { type Location, locationOf } from '../analysis/location';
import type { SourcePosition } from './params';
import { ownBodyOf } from './rows';

export interface SourcePlace {
  location: Location;
  /** Of the event's first line, in bytes; a very long one is counted only in part. */
  lineLength: number;
  fileBytes: number;
  /** False where an editor would show compressed bytes. */
  asText: boolean;
}

const LINE_REACH_BYTES = 64 * 1024;
/** VS Code's own limit on folding ranges. */
const MAX_FOLDS = 5000;
const MIN_FOLDED_FRAGMENTS = 3;
/** Between neighbouring fragments stands no more than an SSE `event:` line or a ping. */
const MAX_GAP_BYTES = 120;

export function sourcePlaceOf({ ref }: TraceEvent): SourcePlace {
  const { bytes, compressed } = ref.file;
  const { start } = ref.file.spanOf(ref);
  const before = readRange(bytes, Math.max(0, start - LINE_REACH_BYTES), start);
  const lineStart = Math.max(before.lastIndexOf(Byte.newline), before.lastIndexOf(Byte.return)) + 1;
  const lineEnd = new ReadWindow(bytes, LINE_REACH_BYTES).lineEnd(
    start,
    Math.min(start + LINE_REACH_BYTES, bytes.size),
  );
  const lineLength = before.length - lineStart + (lineEnd - start);
  return { location: locationOf(ref), lineLength, fileBytes: bytes.size, asText: !compressed };
}

export function eventAt(trace: Trace, place: SourcePosition): { id: EventId; location: Location } | null {
  const file = fileAt(trace, place.path);
  if (!file) return null;
  const found = eventAtOffset(trace, file, file.positions.offsetOf(place));
  return found ? { id: found.event.id, location: locationOf(found.ref) } : null;
}

/** The frame that holds a fragment: its record, or its element where one record holds many frames. */
function frameOf(ref: Ref, neighbour: Ref | undefined): Span {
  if (neighbour?.start !== ref.start) return ref;
  const others = neighbour.path.keys();
  const keys = ref.path.keys();
  const shared = keys.slice(0, keys.findIndex((key, depth) => key !== others[depth]) + 1);
  return ref.file.spanOf({ ...ref, path: shared.reduce((path, key) => path.child(key), ref.file.rootPath) });
}

function fragmentRuns(event: TraceEvent): Span[] {
  const pieces = event.extra?.pieces;
  if (pieces && pieces.count >= MIN_FOLDED_FRAGMENTS) {
    // The closing bracket's line stays visible, as with any folded array.
    const { start, end } = pieces.ref.file.spanOf(pieces.ref);
    const last = pieces.ref.file.outlineOf({ start, end })?.ends.at(-1);
    return [{ start, end: last ?? end }];
  }
  const body = ownBodyOf(event);
  if (!(body instanceof Fragments)) return [];
  const runs: (Span & { count: number })[] = [];
  for (const [index, ref] of body.refs.entries()) {
    const { start, end } = frameOf(ref, body.refs[index + 1] ?? body.refs[index - 1]);
    const run = runs.at(-1);
    if (run && start - run.end <= MAX_GAP_BYTES) Object.assign(run, { end, count: run.count + 1 });
    else runs.push({ start, end, count: 1 });
  }
  return runs.filter(({ count }) => count >= MIN_FOLDED_FRAGMENTS);
}

export function foldsOf(trace: Trace, path?: string): { startLine: number; endLine: number }[] {
  const file = fileAt(trace, path);
  const folds: { startLine: number; endLine: number }[] = [];
  for (const event of eachEvent(trace)) {
    if (folds.length >= MAX_FOLDS) break;
    if (event.ref.file !== file) continue;
    for (const { start, end } of fragmentRuns(event)) {
      const fold = { startLine: file.positions.at(start).line, endLine: file.positions.at(end).line };
      if (fold.endLine > fold.startLine) folds.push(fold);
    }
  }
  return folds;
}
