import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';

/** The longest that other work on the thread, such as a query, has to wait. */
const SLICE_MS = 5;

/** About how long the editor takes to draw new rows, which on a small machine takes every core. */
const DRAWING_MS = 150;
/** A stream of new rows must not stop a background pass for good. */
const LEAST_WORK_MS = 50;
let drawnBy = -Infinity;

/** Runs `steps` to their end, pausing for the event loop after each slice. Rejects once `signal` is aborted. */
export async function runInSlices<T>(
  steps: Iterable<void, T>,
  signal?: AbortSignal,
  onPause?: () => void | Promise<void>,
): Promise<T> {
  for (const iterator = steps[Symbol.iterator](); ; await nextTurn()) {
    signal?.throwIfAborted();
    const sliceEnd = performance.now() + SLICE_MS;
    do {
      const step = iterator.next();
      if (step.done) return step.value;
    } while (performance.now() < sliceEnd);
    await onPause?.();
  }
}

/** Says that rows are on their way to the screen. */
export function expectDrawing(): void {
  const now = performance.now();
  if (now > drawnBy + LEAST_WORK_MS) drawnBy = now + DRAWING_MS;
}

/** For a pass that the user didn't ask for, such as the overview's: it stands still while rows are drawn. */
export function runInBackground<T>(steps: Iterable<void, T>, signal?: AbortSignal): Promise<T> {
  return runInSlices(steps, signal, async () => {
    const restMs = drawnBy - performance.now();
    if (restMs > 0) await sleep(restMs);
  });
}

/** Runs `steps` to their end with no pause, as inside one record. */
export function runAtOnce<T>(steps: Iterable<void, T>): T {
  for (const iterator = steps[Symbol.iterator](); ;) {
    const step = iterator.next();
    if (step.done) return step.value;
  }
}
