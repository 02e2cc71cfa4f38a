// The worker's export. It reads the trace for itself, so an agent that writes on can't change the index under it.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Destination, writeWhole } from '../../core/export/destination';
import { Exporter, type ExportOptions } from '../../core/export/exporter';
import type { ExportOutcome } from '../../core/export/outcome';
import { Loader, type LoadOptions } from '../../core/session/loader';
import type { Input } from '../../core/source/storage';
import type { Call } from '../../protocol/rpc';

const SLICE_MS = 50;
const PROGRESS_INTERVAL_MS = 250;
/** Reading takes about this much of the whole time. */
const READING_SHARE = 0.3;

export interface ExportRequest {
  input: Input;
  options: ExportOptions & LoadOptions;
  destination: Destination;
}

export async function exportTrace({ input, options, destination }: ExportRequest, call: Call): Promise<ExportOutcome> {
  const exporter = new Exporter(input.path, options);
  const loader = new Loader(input, options);
  const timer = setInterval(() => {
    const { doneBytes, totalBytes } = loader.progress;
    call.onProgress((READING_SHARE * doneBytes) / (totalBytes || 1) + (1 - READING_SHARE) * exporter.progress);
  }, PROGRESS_INTERVAL_MS);
  try {
    let sliceEnd = 0;
    for (const steps = loader.read()[Symbol.iterator](); !steps.next().done;) {
      if (performance.now() < sliceEnd) continue;
      await nextTurn();
      sliceEnd = performance.now() + SLICE_MS;
    }
    exporter.requireApart(loader.trace, destination.path, destination.name);
    await writeWhole(destination, exporter.chunks(loader));
    return exporter.outcome;
  } finally {
    clearInterval(timer);
  }
}
