// The worker's export. It reads the trace for itself, so an agent that writes on can't change the index under it.
import {
  type Destination,
  Exporter,
  type ExportOptions,
  type Input,
  type ExportOutcome,
  type ReadOptions,
  readTrace,
  writeDraft,
} from '../../core';
import type { CallContext } from '../../protocol/rpc';

const PROGRESS_INTERVAL_MS = 250;
/** Reading takes about this much of the whole time. */
const READING_SHARE = 0.3;

export interface ExportRequest {
  input: Input;
  options: ExportOptions & Pick<ReadOptions, 'traceId' | 'linked' | 'against' | 'unsaved'>;
  destination: Destination;
}

export async function exportTrace(
  { input, options, destination }: ExportRequest,
  call: CallContext,
): Promise<ExportOutcome> {
  const exporter = new Exporter(input.path, options);
  let readShare = 0;
  const report = (): void => call.onProgress(READING_SHARE * readShare + (1 - READING_SHARE) * exporter.progress);
  const timer = setInterval(report, PROGRESS_INTERVAL_MS);
  try {
    const loaded = await readTrace(input, {
      ...options,
      onProgress: ({ doneBytes, totalBytes }) => void (readShare = doneBytes / (totalBytes || 1)),
    });
    exporter.requireApart(loaded.trace, destination.path, destination.name);
    await writeDraft(destination, exporter.chunks(loaded));
    return exporter.outcome;
  } finally {
    clearInterval(timer);
  }
}
