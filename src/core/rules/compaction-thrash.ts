import type { Thread } from '../model/events';
import type { Compaction } from '../model/observations';
import type { Trace } from '../model/trace';
import type { Rule } from './rule';

const IN_A_ROW = 3;
const MAX_ROUNDS_BETWEEN = 3;

interface LongSeries {
  series: readonly Compaction[];
  /** The one that made it long. */
  third: Compaction;
}

/** The runs of automatic compactions that follow each other closely. */
class Series {
  private readonly latest = new Map<Thread, Compaction[]>();
  private readonly long: LongSeries[] = [];
  private seen = 0;

  constructor(private readonly trace: Trace) {}

  all(): readonly LongSeries[] {
    for (let compaction; (compaction = this.trace.facts.saw.compactions[this.seen]); this.seen++) {
      const { marker, isAutomatic, rounds } = compaction;
      const earlier = this.latest.get(marker.thread) ?? [];
      const series = isAutomatic && rounds - (earlier.at(-1)?.rounds ?? rounds) <= MAX_ROUNDS_BETWEEN ? earlier : [];
      if (isAutomatic && series.push(compaction) === IN_A_ROW) this.long.push({ series, third: compaction });
      this.latest.set(marker.thread, series);
    }
    return this.long;
  }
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
  *check({ keep }) {
    for (const { series, third } of keep(Series).all()) {
      yield {
        ref: third.ref,
        event: third.marker,
        message: `The context is compacted ${series.length} times running, each within ${MAX_ROUNDS_BETWEEN} rounds of the last, so it fills up again at once.`,
        related: series.flatMap(({ ref, marker }, index) =>
          marker === third.marker ? [] : { ref, event: marker, message: `Compaction ${index + 1}` },
        ),
      };
    }
  },
};
