import path from 'node:path';
import { root } from '../scripts/lib/checkout';
import type { Params, QueryName, Result } from '../src/core/views';
import { WorkerClient } from '../src/extension/worker/client';
import { timed } from './measure';

export interface Opened {
  /** From the start of the thread until every rule has run. */
  openMs: number;
  query: <N extends QueryName>(name: N, params: Params<N>) => Promise<Result<N>>;
  refresh: () => Promise<void>;
}

/** Opens a trace in the extension's own worker, with its own heap limit, but with no editor around it. */
export async function inWorker<T>(file: string, use: (trace: Opened) => T | Promise<T>): Promise<T> {
  const worker = new WorkerClient(path.join(root, 'dist', 'worker.js'));
  try {
    const openMs = await timed(async () => {
      const { failure } = await worker.call('read', { input: { path: file }, options: {} });
      if (failure) throw new Error(failure);
    });
    return await use({
      openMs,
      query: async <N extends QueryName>(name: N, params: Params<N>) =>
        (await worker.call('query', { name, params })) as Result<N>,
      refresh: () => worker.call('refresh', []),
    });
  } finally {
    worker.dispose();
  }
}
