import { mixesRuns } from '../analysis/request';
import { cacheMiss } from './cache-miss';
import { contextHog } from './context-hog';
import { dominantCall } from './dominant-call';
import type { Evidence } from './evidence';
import { failureStreak } from './failure-streak';
import { hiddenFailure } from './hidden-failure';
import type { Highlight, HighlightKind, Sighting } from './highlight';
import { riskyCommand } from './risky-command';
import { untestedChange } from './untested-change';

/** Of equal ranks, the earlier kind comes first. */
const HIGHLIGHTS: readonly Highlight[] = [
  riskyCommand,
  failureStreak,
  untestedChange,
  hiddenFailure,
  dominantCall,
  contextHog,
  cacheMiss,
];

export interface FoundHighlight extends Sighting {
  kind: HighlightKind;
}

/** Each further one of a kind drops by this much, so that one kind can't fill a short list. */
const REPEAT_PENALTY = 1;

/** Every highlight of the run, the most telling first. */
export function* findHighlights(evidence: Evidence): Generator<void, FoundHighlight[]> {
  const all: FoundHighlight[] = [];
  for (const highlight of HIGHLIGHTS) {
    if (highlight.needsOneRun && mixesRuns(evidence.trace)) continue;
    const sightings: Sighting[] = [];
    for (const sighting of highlight.find(evidence)) {
      if (sighting) sightings.push(sighting);
      yield;
    }
    for (const [index, sighting] of sightings.sort((a, b) => b.rank - a.rank).entries())
      all.push({ ...sighting, kind: highlight.kind, rank: sighting.rank - index * REPEAT_PENALTY });
  }
  return all.sort((a, b) => b.rank - a.rank);
}
