import { setImmediate as nextTurn } from 'node:timers/promises';

/** How long a query may keep the others waiting. */
const SLICE_MS = 12;

/** Runs a long query's steps in slices, and stops between two of them once `signal` says so. */
export async function paced<T>(steps: Generator<void, T>, signal?: AbortSignal): Promise<T> {
  for (;;) {
    signal?.throwIfAborted();
    const sliceEnd = performance.now() + SLICE_MS;
    do {
      const step = steps.next();
      if (step.done) return step.value;
    } while (performance.now() < sliceEnd);
    await nextTurn();
  }
}
