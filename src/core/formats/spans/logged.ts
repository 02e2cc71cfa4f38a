import { countWhile, groupBy } from '../../lists';
import type { Span } from './span';

/** A log record is written as its work ends, and so within moments of the span's end. */
const SLACK = 1_000_000_000n;
/** More spans than this that end together are not told apart. */
const MAX_CANDIDATES = 50;

const endOf = ({ end }: Span): bigint => end ?? 0n;
const distance = (a: Span, b: Span): number => Math.abs(Number(endOf(a) - endOf(b)));

/** A span that doesn't record its tool is called by its own name. */
function mayBeSameCall({ tool, name }: Span, record: Span): boolean {
  return !tool || tool.name === name || tool.name === record.tool?.name;
}

/** Joins each log record to the span of the same request or call. A record that has none stands for itself. */
export function withLogRecords(all: Span[]): Span[] {
  const records = all.filter(({ isLogRecord }) => isLogRecord);
  if (records.length === 0) return all;
  const spans = all.filter(({ isLogRecord }) => !isLogRecord);
  const byRole = groupBy(
    spans.toSorted((a, b) => Number(endOf(a) - endOf(b))),
    ({ role }) => role,
  );
  const alone = records.filter((record) => {
    const alike: Span[] = (record.role !== 'agent' && byRole.get(record.role)) || [];
    const first = countWhile(alike, (span) => endOf(span) < endOf(record) - SLACK);
    const [span] = alike
      .slice(first, first + MAX_CANDIDATES)
      .filter((each) => !each.updateRef && distance(each, record) <= SLACK && mayBeSameCall(each, record))
      .sort((a, b) => distance(a, record) - distance(b, record));
    if (!span) return true;
    span.updateRef = record.ref;
    span.hasUsage ||= record.hasUsage;
    span.failure = record.failure ?? span.failure;
    if (span.tool && record.tool) span.tool.name = record.tool.name;
    return false;
  });
  return [...spans, ...alone];
}
