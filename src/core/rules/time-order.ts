import type { Round, TraceEvent } from '../model/events';
import type { Trace } from '../model/trace';
import type { Report, Rule } from './rule';
import {
  fieldOf,
  inMs,
  type Interval,
  intervalOf,
  intervalsByThread,
  ROUNDING_MS,
  subjectOf,
} from './support/intervals';
import { EVERYWHERE, NOWHERE } from './causes/reach';

function startsEarly(early: Interval, round: Interval): Report {
  return {
    ref: fieldOf(early, 'startRef'),
    event: early.event,
    message: `${subjectOf(early)} starts at ${inMs(early.start)}, before ${subjectOf(round)} ends at ${inMs(round.end)}; one of the two times is wrong.`,
    related: [
      { ref: fieldOf(round, 'durationRef'), event: round.event, message: `The duration of ${subjectOf(round)}` },
    ],
  };
}

/** One finding for each round that something starts inside: its own calls, or the next round. */
function* outOfTurn(rounds: readonly Interval<Round>[], blamed: Set<TraceEvent>): Iterable<Report> {
  for (const [index, round] of rounds.entries()) {
    const followers = [...round.event.calls.map(intervalOf), rounds[index + 1]];
    const [first, second] = followers.flatMap((next) => (next && next.start < round.end - ROUNDING_MS ? [next] : []));
    if (!first) continue;
    blamed.add(round.event);
    if (!second) yield startsEarly(first, round);
    else
      yield {
        ref: fieldOf(round, 'durationRef'),
        event: round.event,
        message: `${subjectOf(round)} ends at ${inMs(round.end)}, after ${subjectOf(first)} and ${subjectOf(second)} have started; its times are probably wrong.`,
        related: [first, second].map((early) => ({
          ref: fieldOf(early, 'startRef'),
          event: early.event,
          message: `Starts at ${inMs(early.start)}`,
        })),
      };
  }
}

function pastTheEnd({ recordedDuration: total, rounds, calls }: Trace, blamed: Set<TraceEvent>): Report[] {
  if (!total) return [];
  const [late, ...others] = [...rounds, ...calls]
    .flatMap((event) => (blamed.has(event) ? [] : (intervalOf(event) ?? [])))
    .filter(({ end }) => end > total.ms + ROUNDING_MS);
  if (!late) return [];
  const own = { ref: fieldOf(late, late.start > total.ms ? 'startRef' : 'durationRef'), event: late.event };
  const more = others.length > 0 ? `, as ${others.length === 1 ? 'does one more' : `do ${others.length} more`}` : '';
  return [
    {
      ...own,
      reach: NOWHERE,
      message: `${subjectOf(late)} ends at ${inMs(late.end)}, after the run's total of ${inMs(total.ms)}${more}; one of the times is wrong.`,
      related: [{ ref: total.ref, message: "The run's total" }],
    },
  ];
}

export const timeOrder: Rule = {
  id: 'time-order',
  severity: 'error',
  label: 'Recorded times are possible',
  help: {
    meaning:
      'A recorded duration is negative; or, where one clock times the whole run, rounds overlap, or a call starts before its round ends or ends after the run.',
    cause: 'Times come from a wall clock that was set back or from different clocks, or units were mixed.',
    fix: 'Take every start and duration from one monotonic clock.',
  },
  yieldsTo: ['loss', 'sequence-order', 'duplicate-call-id'],
  cannotJudge: ({ trace }) => (trace.facts.measured > 0 ? null : 'The trace records no measured durations.'),
  *check({ trace }) {
    for (const { event, ref } of trace.facts.negativeDurations) {
      yield {
        ref,
        event,
        reach: NOWHERE,
        message: 'This ends before it starts: the recorded duration is negative, so it is shown as unknown.',
      };
    }
    if (!trace.traits.exactClock) return;
    const blamed = new Set<TraceEvent>();
    // Calls are matched to rounds by position, so a round that is missing anywhere can put all later ones out.
    for (const rounds of intervalsByThread(trace.rounds)) {
      for (const report of outOfTurn(rounds, blamed)) yield { ...report, reach: EVERYWHERE };
    }
    yield* pastTheEnd(trace, blamed);
  },
};
