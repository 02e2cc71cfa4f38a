// From a place in a file to the event that it belongs to.
import { countWhile } from '../lists';
import { refsOf } from '../model/body';
import type { TraceEvent } from '../model/events';
import { eachEvent } from '../model/placement';
import type { Trace } from '../model/trace';
import type { SourceFile } from '../source/file';
import type { Key, Ref } from '../source/node';

export interface FileOffset {
  file: SourceFile;
  offset: number;
}

export interface Anchored {
  event: TraceEvent;
  /** The reference of the event that matched. */
  ref: Ref;
}

/** Deeper than any path that a reader takes. */
const MAX_PATH_DEPTH = 16;

function visitAnchors(event: TraceEvent, visit: (ref: Ref) => void): void {
  if (event.kind === 'fold') return;
  visit(event.ref);
  event.also.forEach(visit);
  if (event.kind === 'round') return;
  refsOf(event.kind === 'call' ? event.input : event.body).forEach(visit);
  if (event.kind === 'call' && event.resultRef) visit(event.resultRef);
}

/** The longest shared path wins. On a tie, a text or a call wins over the round that holds it. */
function scoreOf(event: TraceEvent, ref: Ref, path: readonly Key[]): number {
  const keys = ref.path.keys();
  const differsAt = keys.findIndex((key, depth) => key !== path[depth]);
  const shared = differsAt < 0 ? keys.length : differsAt;
  return shared * 8 + (differsAt < 0 ? 2 : 0) + (event.kind === 'round' ? 0 : 3);
}

/** One pass over the events serves all the targets. */
export function eventsAt<T extends FileOffset>(trace: Trace, targets: readonly T[]): Map<T, Anchored> {
  const best = new Map<T, Anchored & { score: number }>();
  const paths = new Map<T, { record: number; path: Key[] }>();
  const sorted = targets.toSorted((a, b) => a.offset - b.offset);
  let event: TraceEvent;
  const visit = (ref: Ref): void => {
    let index = countWhile(sorted, ({ offset }) => offset < ref.start);
    for (let target; (target = sorted[index]) && target.offset < ref.end; index++) {
      if (target.file !== ref.file) continue;
      let known = paths.get(target);
      if (known?.record !== ref.start) {
        known = { record: ref.start, path: ref.file.pathAt(ref, target.offset, MAX_PATH_DEPTH) };
        paths.set(target, known);
      }
      const score = scoreOf(event, ref, known.path);
      if (score > (best.get(target)?.score ?? -1)) best.set(target, { event, ref, score });
    }
  };
  if (targets.length > 0) for (event of eachEvent(trace)) visitAnchors(event, visit);
  return best;
}

export function eventAtOffset(trace: Trace, file: SourceFile, offset: number): Anchored | undefined {
  const [found] = eventsAt(trace, [{ file, offset }]).values();
  return found;
}

/** Without a path, the opened file. */
export function fileAt({ files }: Trace, path: string | undefined): SourceFile | undefined {
  return path === undefined ? files[0] : files.find((file) => file.path === path);
}
