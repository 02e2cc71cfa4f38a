import { groupBy } from '../lists';
import type { Compaction } from '../model/observations';
import type { Rule } from './rule';

const IN_A_ROW = 3;
const MAX_ROUNDS_BETWEEN = 3;

/** The runs of automatic compactions that follow each other closely. */
function seriesIn(compactions: readonly Compaction[]): Compaction[][] {
  const series: Compaction[][] = [[]];
  for (const compaction of compactions) {
    const last = series.at(-1)?.at(-1);
    if (!compaction.isAutomatic || (last && compaction.rounds - last.rounds > MAX_ROUNDS_BETWEEN)) series.push([]);
    if (compaction.isAutomatic) series.at(-1)?.push(compaction);
  }
  return series;
}

export const compactionThrash: Rule = {
  id: 'compaction-thrash',
  severity: 'warning',
  label: 'Compaction makes room',
  help: {
    meaning:
      'The context was compacted automatically three times running, each within three rounds of the last. The agent forgets its work as fast as it does it.',
    cause:
      'A file or a result that is read again after each compaction fills most of the window, or the instructions and tools alone do.',
    fix: 'Have the agent read large things in parts, or start afresh with fewer tools. In a harness, cap the size of results, and stop after such a series.',
  },
  yieldsTo: ['loss'],
  cannotJudge: ({ trace }) =>
    trace.facts.saw.compactions.length > 0 ? null : 'The trace records no compaction with its trigger.',
  *check({ trace }) {
    for (const own of groupBy(trace.facts.saw.compactions, ({ marker }) => marker.thread).values()) {
      for (const series of seriesIn(own)) {
        const third = series[IN_A_ROW - 1];
        if (!third) continue;
        yield {
          ref: third.ref,
          event: third.marker,
          message: `The context is compacted ${series.length} times running, each within ${MAX_ROUNDS_BETWEEN} rounds of the last, so it fills up again at once.`,
          related: series.flatMap(({ ref, marker }, index) =>
            marker === third.marker ? [] : { ref, event: marker, message: `Compaction ${index + 1}` },
          ),
        };
      }
    }
  },
};
