import { discardDraft } from '../../core/export/destination';
import type { ExportOutcome } from '../../core';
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
    return await worker.call('exportTrace', request, { signal, onProgress });
  } finally {
    worker.dispose();
    await worker.exited;
    discardDraft(request.destination);
  }
}
