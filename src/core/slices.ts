import { availableParallelism } from 'node:os';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';

/** The longest that other work on the thread, such as a query, has to wait. */
const SLICE_MS = 5;
/** Several background passes run at once, and a query waits for a slice of each. */
const BACKGROUND_SLICE_MS = 1;

/** How long the editor may need every core of a small machine after it has asked for rows. More mostly follow. */
const DRAWING_MS = 300;
/** A short pass is done within this. A long one gets as much after each full rest, so that new rows can't starve it. */
const LEAST_WORK_MS = 100;
const REST = { napMs: 50, naps: 16 };
/** A page that asks for no rows within this may never do so. */
const PAGE_START_MS = 1000;
let drawnBy = -Infinity;
let firstDrawnBy = -Infinity;

/** Runs `steps` to their end, pausing for the event loop after each slice. Rejects once `signal` is aborted. */
export async function runInSlices<T>(
  steps: Iterable<void, T>,
  signal?: AbortSignal,
  onPause?: () => void | Promise<void>,
  sliceMs = SLICE_MS,
): Promise<T> {
  for (const iterator = steps[Symbol.iterator](); ; await nextTurn()) {
    signal?.throwIfAborted();
    const sliceEnd = performance.now() + sliceMs;
    do {
      const step = iterator.next();
      if (step.done) return step.value;
    } while (performance.now() < sliceEnd);
    await onPause?.();
  }
}

/** Says that rows are on their way to the screen. */
export function expectDrawing(): void {
  drawnBy = performance.now() + DRAWING_MS;
  firstDrawnBy = Math.min(firstDrawnBy, drawnBy);
}

/** Says that a page is starting, which keeps two cores busy. */
export function expectPage(cores = availableParallelism()): void {
  if (cores <= 2) firstDrawnBy = performance.now() + PAGE_START_MS;
}

/** Waits until a page that needs every core has drawn its first rows. */
export async function makeWayForPage(): Promise<void> {
  while (performance.now() < firstDrawnBy) await sleep(REST.napMs);
}

/** For a pass that the user didn't ask for, such as the overview's: it stands still while rows are drawn. */
export function runInBackground<T>(steps: Iterable<void, T>, signal?: AbortSignal): Promise<T> {
  let mayRestAt = performance.now() + LEAST_WORK_MS;
  async function rest(): Promise<void> {
    if (performance.now() < mayRestAt) return;
    for (let naps = 0; naps < REST.naps; naps++) {
      if (performance.now() >= drawnBy) return;
      await sleep(REST.napMs);
    }
    mayRestAt = performance.now() + LEAST_WORK_MS;
  }
  return runInSlices(steps, signal, rest, BACKGROUND_SLICE_MS);
}

/** Runs `steps` to their end with no pause, as inside one record. */
export function runAtOnce<T>(steps: Iterable<void, T>): T {
  for (const iterator = steps[Symbol.iterator](); ;) {
    const step = iterator.next();
    if (step.done) return step.value;
  }
}
