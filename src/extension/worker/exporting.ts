// The worker's export. It reads the trace for itself, so an agent that writes on can't change the index under it.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { type Destination, writeWhole } from '../../core/export/destination';
import { Exporter, type ExportOptions } from '../../core/export/exporter';
import type { Outcome } from '../../core/export/outcome';
import { Loader, type LoadOptions } from '../../core/session/loader';
import type { Input } from '../../core/source/storage';

const SLICE_MS = 50;
/** Reading takes about this much of the whole time. */
const READING_SHARE = 0.3;

export interface ExportRequest {
  input: Input;
  options: ExportOptions & LoadOptions;
  destination: Destination;
}

export interface ExportJobs {
  exportTrace: (request: ExportRequest) => Promise<Outcome>;
  /** From 0 to 1. */
  exportProgress: (_: null) => number;
}

export function exportJobs(): ExportJobs {
  let progress = (): number => 0;
  return {
    async exportTrace({ input, options, destination }) {
      const exporter = new Exporter(input.path, options);
      const loader = new Loader(input, options);
      progress = () => {
        const { doneBytes, totalBytes } = loader.progress;
        return (READING_SHARE * doneBytes) / (totalBytes || 1) + (1 - READING_SHARE) * exporter.progress;
      };
      let sliceEnd = 0;
      for (const steps = loader.read()[Symbol.iterator](); !steps.next().done;) {
        if (performance.now() < sliceEnd) continue;
        await nextTurn();
        sliceEnd = performance.now() + SLICE_MS;
      }
      exporter.requireApart(loader.trace, destination.path, destination.name);
      await writeWhole(destination, exporter.chunks(loader));
      return exporter.outcome;
    },
    exportProgress: () => progress(),
  };
}
