// Lets a second core do the byte scan of a large file while the first one parses it. The thread only marks the slices
// that hold nothing, and nobody waits for it: if it is slow, missing or dead, the scan does those slices itself.
import { availableParallelism } from 'node:os';
import { Worker } from 'node:worker_threads';
import type { SourceFile } from '../source/file';
import { withFile } from '../source/storage';
import { FileScan, quietSlices, SLICE_BYTES } from './byte-scan';

export interface ScanOrder {
  path: string;
  /** Shared between the threads. */
  marks: Uint8Array;
}

/** Below this, the scan takes less time than starting a thread. */
const MIN_BYTES = 32 * 2 ** 20;

/** `script` is a bundle that calls `markQuietSlices`. Returns the function that stops the thread. */
export function scanAhead(file: SourceFile | undefined, script: string | undefined): () => void {
  const isWorthIt = file?.bytes.isOnDisk && file.bytes.size >= MIN_BYTES && availableParallelism() > 1;
  if (!isWorthIt || script === undefined) return () => undefined;
  const { size } = file.bytes;
  const marks = new Uint8Array(new SharedArrayBuffer(Math.ceil(size / SLICE_BYTES)));
  quietSlices.set(file, marks);
  const thread = new Worker(script, { workerData: { path: file.path, marks } satisfies ScanOrder });
  thread.on('error', () => undefined).unref();
  return () => void thread.terminate();
}

export function markQuietSlices({ path, marks }: ScanOrder): void {
  withFile({ path }, Infinity, (file) => new FileScan(file).markQuiet(marks));
}
