import type { TraceEvent } from '../model/events';
import type { Section } from '../model/values';

export function sectionsOf({ extra, ref }: TraceEvent): Section[] {
  return extra?.describe?.(ref.file.read(ref)) ?? [];
}
