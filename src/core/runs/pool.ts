// Does one job for each of many files on all cores, and hands back the results in the files' order.
import { availableParallelism } from 'node:os';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { parentPort, Worker, workerData } from 'node:worker_threads';

/** Items, settings and results cross threads, so they are plain data. A job reports a bad file in its result. */
export interface Job<Item, Settings, Result> {
  name: string;
  run(item: Item, settings: Settings, signal?: AbortSignal): Promise<Result>;
}

export interface PoolOptions {
  /** A bundle that calls `servePool` with the job. Without it, the calling thread does all. */
  threadScript?: string;
  /** With the calling one. By default, one for each core. */
  threads?: number;
  signal?: AbortSignal;
}

interface Order {
  poolJob: string;
  items: readonly unknown[];
  settings: unknown;
  board: SharedArrayBuffer;
}

/** Starting a thread takes about this long, so one is added for each such stretch that the work has lasted. */
const THREAD_START_MS = 100;
/** How far reading may run ahead of the use of its results, which wait in memory. */
const MAX_AHEAD = 256;
const [NEXT, USED, FIRST_MARK] = [0, 1, 2];

/** Shared by the threads, so that each takes its next item without asking a thread that may be busy. */
class Board {
  private readonly cells: Int32Array;

  constructor(readonly buffer: SharedArrayBuffer) {
    this.cells = new Int32Array(buffer);
  }

  static of(items: number): Board {
    return new Board(new SharedArrayBuffer((FIRST_MARK + items) * Int32Array.BYTES_PER_ELEMENT));
  }

  get next(): number {
    return Atomics.load(this.cells, NEXT);
  }

  take(): number {
    return Atomics.add(this.cells, NEXT, 1);
  }

  markUsed(count: number): void {
    Atomics.store(this.cells, USED, count);
    Atomics.notify(this.cells, USED);
  }

  waitForRoom(): void {
    for (let used; this.next - (used = Atomics.load(this.cells, USED)) >= MAX_AHEAD;)
      Atomics.wait(this.cells, USED, used);
  }

  skip(index: number): void {
    Atomics.store(this.cells, FIRST_MARK + index, 1);
  }

  isSkipped(index: number): boolean {
    return Atomics.load(this.cells, FIRST_MARK + index) === 1;
  }
}

export class Pool<Item, Settings, Result> {
  private readonly board: Board;
  private readonly done = new Map<number, Result | undefined>();
  private readonly workers: Worker[] = [];
  private failure: Error | null = null;
  private wake = (): void => undefined;

  constructor(
    private readonly job: Job<Item, Settings, Result>,
    private readonly items: readonly Item[],
    private readonly settings: Settings,
    private readonly options: PoolOptions = {},
  ) {
    this.board = Board.of(items.length);
  }

  /** Leaves out an item whose turn has not come yet, whether or not a thread has got to it. */
  skip(index: number): void {
    this.board.skip(index);
  }

  async *results(): AsyncIterable<{ item: Item; index: number; result: Result }> {
    const { board, done, options } = this;
    const starter = setInterval(() => this.addThread(), THREAD_START_MS);
    const wake = (): void => this.wake();
    options.signal?.addEventListener('abort', wake);
    try {
      for (const [index, item] of this.items.entries()) {
        while (!done.has(index)) await this.workOrWait(index);
        options.signal?.throwIfAborted();
        const result = done.get(index);
        done.delete(index);
        if (result !== undefined && !board.isSkipped(index)) yield { item, index, result };
        board.markUsed(index + 1);
      }
    } finally {
      clearInterval(starter);
      options.signal?.removeEventListener('abort', wake);
      for (const worker of this.workers) void worker.terminate();
    }
  }

  private async workOrWait(awaited: number): Promise<void> {
    const { board, items, options } = this;
    options.signal?.throwIfAborted();
    if (this.failure) throw this.failure;
    if (board.next >= Math.min(items.length, awaited + MAX_AHEAD)) return new Promise((wake) => (this.wake = wake));
    const index = board.take();
    this.done.set(index, await resultAt(index, this.job, { items, settings: this.settings }, board, options.signal));
    await nextTurn();
  }

  private addThread(): void {
    const { board, items, settings, workers } = this;
    const { threadScript, threads = availableParallelism() } = this.options;
    if (threadScript === undefined || workers.length + 1 >= threads || board.next >= items.length) return;
    const order: Order = { poolJob: this.job.name, items, settings, board: board.buffer };
    const worker = new Worker(threadScript, { workerData: order, execArgv: [] });
    worker.on('message', ([index, result]: [number, Result | undefined]) => {
      this.done.set(index, result);
      this.wake();
    });
    worker.on('error', (error) => {
      this.failure = error;
      this.wake();
    });
    workers.push(worker);
  }
}

async function resultAt<Item, Settings, Result>(
  index: number,
  job: Job<Item, Settings, Result>,
  { items, settings }: { items: readonly Item[]; settings: Settings },
  board: Board,
  signal?: AbortSignal,
): Promise<Result | undefined> {
  const item = items[index];
  return item === undefined || board.isSkipped(index) ? undefined : job.run(item, settings, signal);
}

async function serve(job: Job<unknown, unknown, unknown>, order: Order): Promise<void> {
  const board = new Board(order.board);
  for (let index; (index = board.take()) < order.items.length; board.waitForRoom())
    parentPort?.postMessage([index, await resultAt(index, job, order, board)]);
}

/** In a thread that a pool started, does that pool's job and returns true. Elsewhere it does nothing. */
export function servePool(jobs: readonly Job<unknown, unknown, unknown>[]): boolean {
  const order = workerData as Order | null | undefined;
  const job = jobs.find(({ name }) => name === order?.poolJob);
  if (job && order) void serve(job, order);
  return job !== undefined;
}
