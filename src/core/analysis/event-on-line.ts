// From a line that a person, a link or a model names to its event.
import { formatCount } from '../display/units';
import type { TraceEvent } from '../model/events';
import { eachEvent } from '../model/placement';
import type { Trace } from '../model/trace';
import { Refusal } from '../source/refusal';
import { Scanner } from '../source/scanner';
import { eventAtOffset, fileAt } from './anchors';

export interface LinePlace {
  /** By default, the opened file. */
  path?: string;
  line: number;
  column?: number;
}

/** A line between events leads to the one before it. Refuses a line that the file doesn't have. */
export function eventOnLine(trace: Trace, { path, line, column }: LinePlace): TraceEvent {
  const file = fileAt(trace, path);
  if (!file) throw new Refusal('That file is no part of the trace.');
  const lines = file.positions.at(Math.max(0, file.bytes.size - 1)).line;
  if (line > lines) throw new Refusal(`There is no line ${line}: the file has ${formatCount(lines)}.`);
  const offset = new Scanner(file.bytes).skipSpace(file.positions.offsetOf({ line, column: column ?? 1 }));

  const own = [...eachEvent(trace)].filter(({ kind, ref }) => ref.file === file && kind !== 'fold');
  // A round starts where its first block does, so only an exact column can mean the round itself.
  const startsHere = own.filter(
    ({ ref }) => ref.start <= offset && offset < ref.end && file.spanOf(ref).start === offset,
  );
  const exact = column === undefined ? undefined : (startsHere.find(({ kind }) => kind !== 'round') ?? startsHere[0]);

  const found =
    exact ?? eventAtOffset(trace, file, offset)?.event ?? own.findLast(({ ref }) => ref.start <= offset) ?? own[0];
  if (!found) throw new Refusal('The file holds no events.');
  return found;
}
