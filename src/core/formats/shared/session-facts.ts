import { oneLine } from '../../display/text';
import type { Trace } from '../../model/trace';
import type { Fact } from '../../model/values';
import type { Node } from '../../source/node';

/** Gives the trace its "Session" section, once, from the text fields of a record. `labels` is by field name. */
export function describeSession(trace: Trace, record: Pick<Node, 'at'>, labels: Record<string, string>): void {
  const facts = Object.entries(labels).flatMap(([key, label]): Fact[] => {
    const value = record.at(key).string;
    return value ? [{ label, value: oneLine(value, 300) }] : [];
  });
  const isDescribed = trace.sections.some(({ title }) => title === 'Session');
  if (facts.length > 0 && !isDescribed) trace.sections.push({ title: 'Session', facts });
}
