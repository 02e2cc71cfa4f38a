// What the second thread does with a large file, a slice at a time.
import type { MessagePort } from 'node:worker_threads';
import { FileScan, SLICE_BYTES } from '../secrets/byte-scan';
import { damageInParsed } from '../source/damage';
import { decode, type Decoder } from '../source/decoders';
import type { SourceFile } from '../source/file';
import { parseRecord } from '../source/parse';
import { Scanner } from '../source/scanner';
import { withFile } from '../source/storage';

export interface Order {
  path: string;
  abridge: Decoder | undefined;
  /** Takes a `Batch` for each slice that was abridged. */
  port: MessagePort;
  /** Shared: for each slice, 1 once the byte scan has found nothing in it. */
  quiet: Uint8Array;
  /** Shared: the number of the slice that the reader is in. */
  reader: Int32Array;
}

/** Sound records in the file's order, each with a shorter text that reads the same. */
export interface Batch {
  starts: number[];
  ends: number[];
  texts: string[];
}

/** In slices. Any nearer and the reader would pass the work in hand; any further and batches would pile up. */
const LEAD = { least: 2, most: 32 };
/** A shorter line has little to lose, and a longer one would take much memory in two threads. */
const LINE_BYTES = { least: 1536, most: 4 * 2 ** 20 };

/** Of the lines that start in the slice. */
function abridgeSlice(file: SourceFile, scanner: Scanner, from: number, abridge: Decoder): Batch {
  const batch: Batch = { starts: [], ends: [], texts: [] };
  const stop = Math.min(from + SLICE_BYTES, scanner.limit);
  for (let start = scanner.window.lineEnd(from - 1, stop) + 1, end; start < stop; start = end + 1) {
    end = scanner.lineEnd(start);
    if (end - start < LINE_BYTES.least || end - start > LINE_BYTES.most) continue;
    const span = scanner.trimmed(start, end);
    const text = scanner.window.text(span.start, span.end);
    const parsed = parseRecord(text);
    const shorter = !parsed.fault && !damageInParsed(file, span, text, parsed) && decode(abridge, parsed.value);
    if (!shorter) continue;
    batch.starts.push(span.start);
    batch.ends.push(span.end);
    batch.texts.push(JSON.stringify(shorter));
  }
  return batch;
}

export function readAhead({ path, abridge, port, quiet, reader }: Order): void {
  withFile({ path }, Infinity, (file) => {
    const scanner = new Scanner(file.bytes);
    const scan = new FileScan(file);
    for (let slice = 0; slice < quiet.length; slice++) {
      for (let at; abridge && slice - (at = Atomics.load(reader, 0)) > LEAD.most;) Atomics.wait(reader, 0, at);
      const from = slice * SLICE_BYTES;
      if (scan.isQuiet(scanner.window, from)) quiet[slice] = 1;
      if (abridge && slice - Atomics.load(reader, 0) >= LEAD.least)
        port.postMessage(abridgeSlice(file, scanner, from, abridge));
    }
  });
}
