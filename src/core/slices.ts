import { setImmediate as nextTurn } from 'node:timers/promises';

/** The longest that other work on the thread, such as a query, has to wait. */
const SLICE_MS = 5;

/** Runs `steps` to their end, pausing for the event loop after each slice. Rejects once `signal` is aborted. */
export async function runInSlices<T>(steps: Iterable<void, T>, signal?: AbortSignal, onPause?: () => void): Promise<T> {
  for (const iterator = steps[Symbol.iterator](); ; await nextTurn()) {
    signal?.throwIfAborted();
    const sliceEnd = performance.now() + SLICE_MS;
    do {
      const step = iterator.next();
      if (step.done) return step.value;
    } while (performance.now() < sliceEnd);
    onPause?.();
  }
}

/** Runs `steps` to their end with no pause, as inside one record. */
export function runAtOnce<T>(steps: Iterable<void, T>): T {
  for (const iterator = steps[Symbol.iterator](); ;) {
    const step = iterator.next();
    if (step.done) return step.value;
  }
}
