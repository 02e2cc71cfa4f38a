import { formatOf } from '../formats';
import type { Format } from '../formats/format';
import { withoutDeepValues } from '../source/depth';
import type { SourceFile } from '../source/file';
import { type Head, readHead } from '../source/head';
import { findLayout, type Layout } from '../source/layout';
import { LIMITS } from '../source/limits';
import { parseRecord } from '../source/parse';
import { Refusal } from '../source/refusal';
import { type Input, withFile } from '../source/storage';
import { isQuoted } from '../source/surroundings';

export interface Recognised {
  format: Format;
  layout: Layout;
  head: Head;
}

export interface Glance {
  format: string;
  lineBased: boolean;
  /** False for a prompt file, a span export with no agent in it, and a page or program that quotes a trace. */
  opensItself: boolean;
}

/** The refusal of a file that is readable, but no trace. In a folder, such files are passed over. */
export class NotATrace extends Refusal {}

/** Enough for a log whose first lines are long, and scanned in about a millisecond. */
export const GLANCE_BYTES = 512 * 1024;

function whyNoTrace(file: SourceFile, layout: Layout | null): string {
  if (file.bytes.size < 64 && file.text({ start: 0, end: 64 }).trim() === '') return 'it is empty';
  if (!layout) return 'it holds neither JSON nor an event stream';
  const opening = { start: layout.start, end: layout.start + GLANCE_BYTES };
  if (layout.kind === 'single' && withoutDeepValues(file.text(opening))) {
    return `its JSON is nested past the limit of ${LIMITS.depth} levels`;
  }
  if (layout.kind === 'single' && layout.outline.end - layout.start < GLANCE_BYTES) {
    const { fault } = parseRecord(file.text(layout.outline));
    if (fault)
      return `its JSON is broken at line ${file.positions.at(layout.start + fault.offset).line}, where ${fault.message}`;
  }
  return 'its JSON is in none of the known formats';
}

/** Scans all of a document's keys before it refuses. */
export function recognise(file: SourceFile, limit = Infinity, chunkBytes?: number): Recognised {
  const layout = findLayout(file.bytes, limit, chunkBytes);
  const head = layout && readHead(file, layout, limit);
  const format = head && formatOf(head);
  if (layout && head && format) return { format, layout, head };
  throw new NotATrace(`This file is not an agent trace${limit === Infinity ? `: ${whyNoTrace(file, layout)}` : ''}.`);
}

/** Looks at the head of a file only, for deciding whether to offer the inspector. */
export function glance(input: Input): Glance | null {
  try {
    return withFile(input, GLANCE_BYTES, (file) => {
      const { format, layout, head } = recognise(file, GLANCE_BYTES);
      const opensItself = (format.opensItself?.(head) ?? true) && !isQuoted(file, layout);
      return { format: format.id, lineBased: layout.kind === 'lines', opensItself };
    });
  } catch {
    return null;
  }
}
