// Lets a second core run ahead of the reader in a large file. It does the byte scan, and checks and abridges long
// records. Nobody waits for it: if it is slow, missing or dead, the reader and the scan do that work themselves.
import { availableParallelism } from 'node:os';
import { MessageChannel, type MessagePort, receiveMessageOnPort, Worker } from 'node:worker_threads';
import { quietSlices, SLICE_BYTES } from '../secrets/byte-scan';
import type { Decoder } from '../source/decoders';
import type { SourceFile, Span } from '../source/file';
import type { AbridgedRecords } from '../source/lines';
import type { Batch, Order } from './thread';

/** A smaller file is read before a thread has paid for its start. */
const MIN_BYTES = 32 * 2 ** 20;
/** The thread keeps next to nothing, but V8 would let its garbage take 48 MB. */
const YOUNG_HEAP_MB = 6;

export class ReadAhead implements AbridgedRecords {
  readonly order: Order;
  private readonly port: MessagePort;
  private thread: Worker | undefined;
  private batch: Batch = { starts: [], ends: [], texts: [] };
  private next = 0;

  constructor(file: SourceFile, abridge: Decoder | undefined) {
    const { port1, port2 } = new MessageChannel();
    const quiet = new Uint8Array(new SharedArrayBuffer(Math.ceil(file.bytes.size / SLICE_BYTES)));
    const reader = new Int32Array(new SharedArrayBuffer(Int32Array.BYTES_PER_ELEMENT));
    quietSlices.set(file, quiet);
    this.port = port1;
    this.order = { path: file.path, abridge, port: port2, quiet, reader };
  }

  /** `script` is the bundle of `main.ts`. Null where a thread would not pay. */
  static start(file: SourceFile, abridge: Decoder | undefined, script: string): ReadAhead | null {
    if (!file.bytes.isOnDisk || file.bytes.size < MIN_BYTES || availableParallelism() < 2) return null;
    const ahead = new ReadAhead(file, abridge);
    ahead.startThread(script);
    return ahead;
  }

  textOf({ start, end }: Span): string | undefined {
    const slice = Math.floor(start / SLICE_BYTES);
    if (slice !== this.order.reader[0]) this.enter(slice, start);
    const { starts, ends, texts } = this.batch;
    while ((starts[this.next] ?? Infinity) < start) this.next++;
    return starts[this.next] === start && ends[this.next] === end ? texts[this.next] : undefined;
  }

  stop(): void {
    this.port.close();
    void this.thread?.terminate();
  }

  private startThread(script: string): void {
    const { order } = this;
    const resourceLimits = { maxYoungGenerationSizeMb: YOUNG_HEAP_MB };
    this.thread = new Worker(script, { workerData: order, transferList: [order.port], execArgv: [], resourceLimits });
    this.thread.on('error', () => undefined).unref();
  }

  private enter(slice: number, start: number): void {
    Atomics.store(this.order.reader, 0, slice);
    Atomics.notify(this.order.reader, 0);
    while ((this.batch.starts.at(-1) ?? -1) < start) {
      const received = receiveMessageOnPort(this.port);
      if (!received) return;
      this.batch = received.message as Batch;
      this.next = 0;
    }
  }
}
