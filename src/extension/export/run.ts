import type { ExportOutcome } from '../../core';
import { discardDraft, keepDraft } from '../../core/export/destination';
import { WorkerClient } from '../worker/client';
import type { ExportRequest } from '../worker/exporting';

/** Exports in a worker of its own. However that ends, no draft stays behind. */
export async function runExport(
  workerScript: string,
  request: ExportRequest,
  signal: AbortSignal,
  onProgress: (share: number) => void,
): Promise<ExportOutcome> {
  const worker = new WorkerClient(workerScript);
  try {
    const outcome = await worker.call('exportTrace', request, { signal, onProgress });
    // On the thread that hears of a cancellation: the worker could replace the target before that reached it.
    await keepDraft(request.destination);
    return outcome;
  } finally {
    worker.dispose();
    await worker.exited;
    discardDraft(request.destination);
  }
}
