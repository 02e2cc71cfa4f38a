import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import type { Origin } from '../../model/inputs';

type Model = string | null | undefined;

/** Adds a marker if both models are known and differ, and says whether it did. */
export function markModelChange(builder: Builder, origin: Origin, before: Model, after: Model): boolean {
  if (!before || !after || before === after) return false;
  builder.marker(origin, 'model-change', `Model changed from ${oneLine(before, 60)} to ${oneLine(after, 60)}`);
  return true;
}
