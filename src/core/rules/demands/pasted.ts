import { largestAdditions } from '../../analysis/context/largest';
import { changed } from '../../model/events';
import type { Trace } from '../../model/trace';
import type { Finding } from '../finding';
import { activeContext, historyOfLog, historyOfRequest } from './history';
import { demandsIn } from './table';
import { TOO_LONG, wordingOf } from './wording';

/** The place that a refusal is about, by its words alone. The trace need not hold the refusal: a crash can lose it. */
export function causeWordedBy(
  trace: Trace,
  findings: readonly Finding[],
  message: string,
): Pick<Finding, 'ref' | 'event'> | undefined {
  const last = trace.main.events.at(-1);
  if (last && TOO_LONG.test(message)) {
    const [largest] = largestAdditions(trace, changed(last, { id: trace.events.length }), 1);
    return largest && { ref: largest.event.ref, event: largest.event };
  }
  const wording = wordingOf(message);
  const demands = [...demandsIn(wording).keys()];
  if (demands.length === 0) return undefined;
  // An id that the message names would have led to its event.
  const alike = wording.namesAnId ? [] : findings.filter(({ rule }) => demands.some((demand) => demand.rule === rule));
  const request = trace.facts.saw.requests.at(-1);
  const history = request ? historyOfRequest(request) : historyOfLog(activeContext(trace.main));
  const [breach] = demands.flatMap(({ breaches }) => [...(breaches?.(history, wording) ?? [])]);
  return alike.find(({ related }) => related?.some(({ isRefusal }) => isRefusal)) ?? breach ?? alike.at(-1);
}
