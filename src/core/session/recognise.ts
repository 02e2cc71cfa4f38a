import { quote } from '../display/text';
import { formatOf } from '../formats';
import { wrapper, wrapsOnlyPlainChat } from '../formats/containers/wrapper';
import type { Format } from '../formats/format';
import { inferredFormat, mappedFormat } from '../formats/mapped';
import type { Mapping } from '../formats/mapped/mapping';
import { withoutDeepValues } from '../source/depth';
import type { SourceFile } from '../source/file';
import { type Head, readHead } from '../source/head';
import { findLayout, type Layout } from '../source/layout';
import { LIMITS } from '../source/limits';
import { parseRecord } from '../source/parse';
import { Refusal } from '../source/refusal';
import { type Input, withFile } from '../source/storage';
import { isQuoted } from '../source/surroundings';
import { inferFrom, mappingFor, type MappingOptions } from './own-formats';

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
export class NotATrace extends Refusal {
  /** It is sound JSON of another kind, rather than what may be left of a trace. */
  get isOtherJson(): boolean {
    return this.message.includes(UNKNOWN_JSON);
  }
}

/** Enough for a log whose first lines are long, and scanned in about a millisecond. */
export const GLANCE_BYTES = 512 * 1024;

const SHOWN_KEYS = 6;
const UNKNOWN_JSON = 'its JSON is in none of the known formats';

function whyNoTrace(file: SourceFile, layout: Layout | null, head: Head | null): string {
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
  const keys = Object.keys(head?.root ?? {})
    .slice(0, SHOWN_KEYS)
    .map((key) => quote(key, 24));
  const seen =
    keys.length > 0 ? ` (${head?.layout === 'document' ? 'it' : 'its first record'} has ${keys.join(', ')})` : '';
  return `${UNKNOWN_JSON}, and shows no prompts or tool calls${seen}. If it is one, describe it with Create a Mapping, or "agent-trace mapping"`;
}

export interface Unlisted {
  /** What the config declares for the file. */
  mapping?: Mapping;
  /** Only for a file that was asked for. */
  infers?: boolean;
}

/** A mapping that fits comes before the known formats, so that it can correct one that reads the file in part. */
function formatFor(
  file: SourceFile,
  layout: Layout,
  head: Head,
  limit: number,
  { mapping, infers }: Unlisted,
): Format | undefined {
  const mapped = mapping && mappedFormat(mapping);
  const format = mapped?.recognise(head) ? mapped : formatOf(head);
  const mayMissCalls = format === wrapper && wrapsOnlyPlainChat(head);
  if (!infers || (format && !mayMissCalls)) return format;
  if (mapped) return format ?? mapped;
  const inferred = inferFrom(file, layout, limit);
  return inferred.isTrace && (!format || inferred.hasWholeCalls) ? inferredFormat(inferred.mapping) : format;
}

/** Scans all of a document's keys before it refuses. */
export function recognise(
  file: SourceFile,
  limit = Infinity,
  chunkBytes?: number,
  unlisted: Unlisted = {},
): Recognised {
  const layout = findLayout(file.bytes, limit, chunkBytes);
  const head = layout && readHead(file, layout, limit);
  const format = head && formatFor(file, layout, head, limit, unlisted);
  if (layout && head && format) return { format, layout, head };
  throw new NotATrace(
    `This file is not an agent trace${limit === Infinity ? `: ${whyNoTrace(file, layout, head)}` : ''}.`,
  );
}

/** Looks at the head of a file only, for deciding whether to offer the inspector. */
export function glance(input: Input, options?: MappingOptions): Glance | null {
  try {
    return withFile(input, GLANCE_BYTES, (file) => {
      const { format, layout, head } = recognise(file, GLANCE_BYTES, undefined, {
        mapping: mappingFor(input.path, options),
        infers: true,
      });
      const opensItself = (format.opensItself?.(head) ?? true) && !isQuoted(file, layout);
      return { format: format.id, lineBased: layout.kind === 'lines', opensItself };
    });
  } catch {
    return null;
  }
}
