import { discardDraft } from '../../core/export/destination';
import type { Outcome } from '../../core/export/outcome';
import { WorkerClient } from '../worker/client';
import type { ExportRequest } from '../worker/exporting';

const PROGRESS_INTERVAL_MS = 250;

/** Exports in a worker of its own. However that ends, no draft stays behind. */
export async function runExport(
  workerScript: string,
  request: ExportRequest,
  signal: AbortSignal,
  onProgress: (share: number) => void,
): Promise<Outcome> {
  const worker = new WorkerClient(workerScript);
  const timer = setInterval(() => {
    worker.run('exportProgress', null).then(onProgress, () => undefined);
  }, PROGRESS_INTERVAL_MS);
  try {
    return await worker.run('exportTrace', request, signal);
  } finally {
    clearInterval(timer);
    worker.dispose();
    await worker.exited;
    discardDraft(request.destination);
  }
}
