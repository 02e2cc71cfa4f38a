// One pass over the trace that counts each event's matches. Where a match lies is worked out only when it is shown.
import type { TraceEvent } from '../../model/events';
import { walk } from '../../model/placement';
import type { Trace } from '../../model/trace';
import { runInSlices } from '../../slices';
import { type Filter, isFiltering, matchesFilter } from '../filter';
import type { Matcher } from './pattern';
import { SequentialReader } from './sequential-reader';
import { type SearchedText, textsOf } from './texts';

export interface Hit {
  event: TraceEvent;
  count: number;
}

/** The guard starts a thread each time, so it is given much text at once. A small batch is quicker to collect. */
const BATCH_CHARS = { guarded: 2 ** 20, plain: 2 ** 15 };
const BATCH_EVENTS = 4096;
const EVENTS_PER_STEP = 32;

function* countMatches(trace: Trace, matcher: Matcher, filter: Filter | undefined): Generator<void, Hit[]> {
  const reader = new SequentialReader(trace, matcher.prefilter);
  const only = isFiltering(filter) ? filter : null;
  const batchChars = BATCH_CHARS[matcher.pattern.isRegex ? 'guarded' : 'plain'];
  const hits: Hit[] = [];
  let batch: { event: TraceEvent; texts: SearchedText[] }[] = [];
  let [chars, seen] = [0, 0];

  function countBatch(): void {
    matcher.guard(() => {
      for (const { event, texts } of batch) {
        const count = texts.reduce((sum, text) => sum + matcher.count(text), 0);
        if (count > 0) hits.push({ event, count });
      }
    });
    [batch, chars] = [[], 0];
  }

  for (const { event } of walk(trace.main.events)) {
    const texts = !only || matchesFilter(event, only) ? textsOf(event, reader.read) : [];
    if (texts.length > 0) batch.push({ event, texts });
    for (const { text } of texts) chars += text.length;
    const isFull = chars >= batchChars || batch.length >= BATCH_EVENTS;
    if (isFull) countBatch();
    if (isFull || ++seen % EVENTS_PER_STEP === 0) yield;
  }
  countBatch();
  return hits;
}

/** The events that hold a match, in reading order. */
export function scan(trace: Trace, matcher: Matcher, filter?: Filter, signal?: AbortSignal): Promise<Hit[]> {
  return runInSlices(countMatches(trace, matcher, filter), signal);
}
