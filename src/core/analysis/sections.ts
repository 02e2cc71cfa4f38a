import type { TraceEvent } from '../model/events';
import type { Section } from '../model/values';
import { decode } from '../source/decoders';

export function sectionsOf({ extra, ref }: TraceEvent): Section[] {
  return extra?.describe ? decode(extra.describe, ref.file.read(ref)) : [];
}
