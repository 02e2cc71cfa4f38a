import { countWhile } from '../../lists';
import type { Builder } from '../../model/builder';
import { amend, type Round } from '../../model/events';
import type { StopReason } from '../../model/values';
import type { Node } from '../../source/node';
import { validate } from '../shared/validate';
import { roundSchema, usageIn } from './schemas';
import { callFromEntry } from './tool-trace';

const STATUSES = new Map<unknown, StopReason>([
  ['retry', 'retried'],
  ['error', 'failed'],
  ['interrupted', 'interrupted'],
]);

export function endOfRound(node: Node): StopReason {
  return STATUSES.get(node.at('status').value) ?? 'finished';
}

export function readRound(builder: Builder, node: Node, model: string | null, originMs: number | null = 0): Round {
  const round = builder.round(node, { model });
  const timing = validate(builder, node, roundSchema, 'round', round);
  if (timing) {
    const durationRef = node.at('duration_ms').ref();
    const at = originMs === null ? null : originMs + timing.started_after_ms;
    builder.clock.time(round, { at, durationMs: timing.duration_ms, basis: 'measured', ref: durationRef });
    amend(round, { startRef: node.at('started_after_ms').ref(), durationRef });
  }
  const usage = usageIn(builder, node.at('usage'), round);
  if (usage) builder.setUsage(round, usage);
  builder.turn.responseEnded(round, endOfRound(node));
  return round;
}

/** Finds for a call's start the position of the last round that had ended by then, or -1. */
export function roundFinder(rounds: readonly Node[]): (startMs: number | null) => number {
  const ends = rounds.map(
    (round) => (round.at('started_after_ms').number ?? 0) + (round.at('duration_ms').number ?? 0),
  );
  // Start and duration are each cut down to a whole millisecond.
  return (startMs) => (startMs === null ? -1 : countWhile(ends, (end) => end <= startMs + 1) - 1);
}

/** A report has no messages: only rounds and calls, which are put in order by their times. */
export function readSubAgent(child: Builder, report: Node, originMs: number | null): void {
  const rounds = report.at('model_rounds').items();
  const roundOf = roundFinder(rounds);
  let next = 0;
  const readRoundsUpTo = (last: number): void => {
    for (let node; next <= last && (node = rounds[next]); next++) readRound(child, node, null, originMs);
  };
  for (const tool of report.at('tools').items()) {
    readRoundsUpTo(roundOf(tool.at('started_after_ms').number ?? null));
    callFromEntry(child, tool, originMs);
  }
  readRoundsUpTo(rounds.length);
  const usage = usageIn(child, report.at('usage'));
  if (usage) child.recordTotals(usage);
  // A report doesn't say how its run ended, and a failed round may have been tried again.
  child.turn.stated('unknown');
}
