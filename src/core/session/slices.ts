import { setImmediate as nextTurn } from 'node:timers/promises';

/** The longest that other work on the thread, such as a query, has to wait. */
const SLICE_MS = 12;

/** Runs `steps` to their end, pausing for the event loop after each slice. Rejects once `signal` is aborted. */
export async function runInSlices(steps: Iterable<void>, signal?: AbortSignal, onPause?: () => void): Promise<void> {
  let sliceEnd = performance.now() + SLICE_MS;
  for (const iterator = steps[Symbol.iterator](); !iterator.next().done;) {
    if (performance.now() < sliceEnd) continue;
    onPause?.();
    await nextTurn();
    signal?.throwIfAborted();
    sliceEnd = performance.now() + SLICE_MS;
  }
}
