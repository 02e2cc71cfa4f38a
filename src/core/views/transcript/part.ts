// A part of the transcript, with the line of each event, that says what it left out.
import { positionOf } from '../../analysis/location';
import { headOf, oneLine, tailOf } from '../../display/text';
import { formatCount, plural } from '../../display/units';
import type { TraceEvent } from '../../model/events';
import type { TextRow, TranscriptText } from './lines';

export interface PartRequest {
  /** Without it or `tail`, the part begins at the start. */
  at?: TraceEvent;
  /** How many events to show on each side of `at`. */
  around?: number;
  tail?: number;
  maxChars?: number;
}

/** No line of a log starts an event this far in, so the file is one line, and the column is needed. */
const CITED_COLUMN = 2000;
/** An event is left out rather than clipped to less than this. */
const MIN_EVENT_CHARS = 500;
/** The event that was asked for gets as much room as this many others. */
const FOCUS_WEIGHT = 6;
/** Kept free for the two remarks on what is left out. */
const REMARK_CHARS = 130;
export const MIN_PART_CHARS = 300;

/** "12", or "1:52000" in a file that is one long line. */
export function lineText({ line, column }: { line: number; column: number }): string {
  return column > CITED_COLUMN ? `${line}:${column}` : String(line);
}

/** Headings and bookkeeping come along with the events around them. */
function counts({ event: { kind } }: TextRow): boolean {
  return kind !== 'round' && kind !== 'fold' && kind !== 'note';
}

/** The index of the last row that is within `count` events of `from`. */
function reach(rows: readonly TextRow[], from: number, step: 1 | -1, count: number): number {
  let reached = from;
  for (let index = from + step, left = count, row; left > 0 && (row = rows[index]); index += step) {
    reached = index;
    if (counts(row)) left--;
  }
  return reached;
}

/** A command comes first and its verdict last, so the middle goes. */
function clipped(text: string, length: number): string {
  if (text.length <= length) return text;
  const gap = (count: number): string => `\n  [… ${formatCount(count)} characters left out …]\n`;
  const room = Math.max(0, length - gap(text.length).length);
  const [head, tail] = [headOf(text, room >> 1), tailOf(text, room >> 1)];
  return head + gap(text.length - head.length - tail.length) + tail;
}

/** Shares out the room by weight. What a short text doesn't need goes to the longer ones. */
function fitted(texts: Map<number, string>, focus: number, room: number): Map<number, string> {
  const weightOf = (index: number): number => (index === focus ? FOCUS_WEIGHT : 1);
  const byNeed = [...texts].sort(([a, ofA], [b, ofB]) => ofA.length / weightOf(a) - ofB.length / weightOf(b));
  let [left, weights] = [room, texts.size - 1 + FOCUS_WEIGHT];
  return new Map(
    byNeed.map(([index, text]) => {
      const shown = clipped(text, Math.floor((left * weightOf(index)) / weights));
      left -= shown.length;
      weights -= weightOf(index);
      return [index, shown];
    }),
  );
}

function* outwards(from: number, to: number, focus: number): Iterable<number> {
  for (let distance = 0; focus - distance >= from || focus + distance <= to; distance++) {
    if (focus + distance <= to) yield focus + distance;
    if (distance > 0 && focus - distance >= from) yield focus - distance;
  }
}

export function rowText(text: TranscriptText, row: TextRow): string {
  const { file } = row.event.ref;
  const line = lineText(positionOf(row.event));
  const place = file === text.trace.files[0] ? `line ${line}` : `${oneLine(file.path, Infinity)}:${line}`;
  return [...text.linesOf(row, place)].join('\n');
}

/** With its last line break, it is no longer than `maxChars`. */
export function transcriptPart(
  text: TranscriptText,
  { at, around = 0, tail, maxChars = Infinity }: PartRequest,
): string {
  const rows = [...text.rows()];
  const last = rows.length - 1;
  if (last < 0) return 'The trace holds no events.\n';
  const indexOf = (wanted: TraceEvent | null): number => rows.findIndex(({ event }) => event === wanted);
  let [from, focus, to] = [0, 0, last];
  if (at) {
    // A note that was asked for comes out of its fold.
    if (indexOf(at) < 0) rows.splice(indexOf(at.parent) + 1, 0, { event: at, depth: 0 });
    focus = indexOf(at);
    [from, to] = [reach(rows, focus, -1, around), reach(rows, focus, 1, around)];
  } else if (tail !== undefined) {
    from = reach(rows, last + 1, -1, tail);
    focus = Math.max(from, rows.findLastIndex(counts));
  }

  const texts = new Map<number, string>();
  const room = maxChars - REMARK_CHARS;
  let needed = 0;
  for (const index of outwards(from, to, focus)) {
    const row = rows[index];
    const whole = row ? `${rowText(text, row)}\n\n` : '';
    needed += Math.min(whole.length, MIN_EVENT_CHARS * (index === focus && at ? FOCUS_WEIGHT : 1));
    if (needed > room && texts.size > 0) break;
    texts.set(index, whole);
  }
  const shown = [...fitted(texts, focus, room)].sort(([a], [b]) => a - b);
  const remark = (left: TextRow[], side: 'earlier' | 'later'): string => {
    const events = left.filter(counts);
    const own = events.filter(({ event }) => event.ref.file === text.trace.files[0]);
    const nearest = own.at(side === 'earlier' ? -1 : 0);
    const where = nearest
      ? `, ${side === 'earlier' ? 'up to' : 'from'} line ${lineText(positionOf(nearest.event))}`
      : '';
    return events.length > 0 ? `[${plural(events.length, `${side} event`)} left out${where}]\n\n` : '';
  };
  const [first = 0, final = 0] = [shown[0]?.[0], shown.at(-1)?.[0]];
  const body = shown.map(([, each]) => each).join('');
  return `${(remark(rows.slice(0, first), 'earlier') + body + remark(rows.slice(final + 1), 'later')).trimEnd()}\n`;
}
