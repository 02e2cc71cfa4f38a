// The worker's jobs for a Runs page, which has a worker of its own.
import type { Catalog } from '../../../core';
import type { CallContext, ResultOf } from '../../../protocol/rpc';
import type { RunsQueries, RunTarget } from '../../../protocol/runs';
import { type RunsOrder, RunsReading } from './reading';
import { RunsSnapshot } from './snapshot';

const PROGRESS_MS = 300;
/** Folding, sorting and summing take time for each run, so a long table is renewed less often while it grows. */
const REST_MS_PER_RUN = 0.1;

// eslint-disable-next-line @typescript-eslint/explicit-module-boundary-types -- the protocol derives from this type
export function runsJobs(catalog: Catalog) {
  let snapshot: RunsSnapshot | undefined;
  let latest: { stop: AbortController; ended: Promise<unknown> } | undefined;

  function current(): RunsSnapshot {
    return (snapshot ??= new RunsSnapshot());
  }

  async function read(order: RunsOrder, signal: AbortSignal, onProgress: (share: number) => void): Promise<number> {
    const reading = new RunsReading(order);
    let renewed = { done: 0, restsUntil: 0 };
    function renew(): void {
      snapshot = new RunsSnapshot(reading);
      renewed = { done: reading.done, restsUntil: performance.now() + snapshot.size * REST_MS_PER_RUN };
    }
    // By the clock, so that the rows so far are shown while a large file is being read.
    const ticker = setInterval(() => {
      if (signal.aborted) return;
      if (snapshot?.reading !== reading || (reading.done > renewed.done && performance.now() > renewed.restsUntil))
        renew();
      onProgress(reading.done / (reading.files?.length || 1));
    }, PROGRESS_MS);
    // At once, because the page asks for what there is as soon as it has cancelled.
    signal.addEventListener('abort', renew);
    try {
      await reading.run(catalog, signal);
      return reading.opened;
    } finally {
      clearInterval(ticker);
      signal.removeEventListener('abort', renew);
      if (!signal.aborted) renew();
    }
  }

  return {
    /** Resolves to the number of files that the cache had nothing for. */
    readRuns: (order: RunsOrder, { signal, onProgress }: CallContext): Promise<number> => {
      latest?.stop.abort();
      const stop = new AbortController();
      signal.addEventListener('abort', () => stop.abort());
      // After the one before it, whose entries in the cache it takes up.
      const ended = (latest?.ended ?? Promise.resolve()).then(() => read(order, stop.signal, onProgress));
      latest = { stop, ended: ended.catch(() => undefined) };
      return ended;
    },
    askRuns: ({
      name,
      argument,
    }: {
      name: keyof RunsQueries;
      argument: unknown;
    }): ResultOf<RunsQueries[keyof RunsQueries]> => current()[name](argument as never),
    placeOfRun: (target: RunTarget) => current().placeOf(target),
    skippedPath: (index: number) => current().skippedFiles[index]?.path,
  };
}
