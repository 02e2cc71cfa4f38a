import { Worker } from 'node:worker_threads';
import type { TraceState } from '../../core/views/types';
import { Cancelled } from '../errors';
import type { FromWorker, JobArgument, JobName, JobResult, ToWorker } from './protocol';

/** Half of the heap that all extensions share: a runaway trace ends its own worker and nothing else. */
const HEAP_LIMIT_MB = 2048;

export interface WorkerListener {
  onState?(state: TraceState): void;
  /** The worker ended without being asked to. `reason` is one sentence. */
  onDeath?(reason: string): void;
}

interface Pending {
  resolve(result: unknown): void;
  reject(error: Error): void;
}

function causeOfDeath(error: NodeJS.ErrnoException): string {
  return error.code === 'ERR_WORKER_OUT_OF_MEMORY'
    ? 'The trace reader ran out of memory.'
    : `The trace reader stopped: ${error.message}`;
}

/** One worker thread and the calls that wait on it. Every call settles, whatever becomes of the thread. */
export class WorkerClient {
  /** Resolves once the thread does nothing any more. */
  readonly exited: Promise<unknown>;
  private readonly worker: Worker;
  private readonly pending = new Map<number, Pending>();
  private lastId = 0;
  private ending: Error | undefined;

  constructor(
    script: string,
    private readonly listener: WorkerListener = {},
    heapLimitMb = HEAP_LIMIT_MB,
  ) {
    this.worker = new Worker(script, { resourceLimits: { maxOldGenerationSizeMb: heapLimitMb } });
    this.exited = new Promise((resolve) => this.worker.once('exit', resolve));
    this.worker.on('message', (message: FromWorker) => this.receive(message));
    this.worker.on('error', (error) => this.die(causeOfDeath(error)));
    this.worker.on('exit', (code) => this.die(`The trace reader stopped with exit code ${code}.`));
  }

  get alive(): boolean {
    return !this.ending;
  }

  async run<N extends JobName>(job: N, argument: JobArgument<N>, signal?: AbortSignal): Promise<JobResult<N>> {
    if (this.ending) throw this.ending;
    if (signal?.aborted) throw new Cancelled();
    const id = ++this.lastId;
    const cancel = (): void => {
      this.send({ type: 'cancel', id });
      this.pending.get(id)?.reject(new Cancelled());
    };
    signal?.addEventListener('abort', cancel);
    try {
      return await new Promise<JobResult<N>>((resolve, reject) => {
        this.pending.set(id, { resolve, reject });
        this.send({ type: 'run', id, job, argument });
      });
    } finally {
      this.pending.delete(id);
      signal?.removeEventListener('abort', cancel);
    }
  }

  /** Stops the thread in the middle of whatever it does, and frees its heap. */
  dispose(): void {
    this.end(new Cancelled());
    void this.worker.terminate();
  }

  private send(message: ToWorker): void {
    this.worker.postMessage(message);
  }

  private receive(message: FromWorker): void {
    if (this.ending) return;
    if (message.type === 'state') this.listener.onState?.(message.state);
    else if (message.type === 'result') this.pending.get(message.id)?.resolve(message.result);
    else this.pending.get(message.id)?.reject(new Error(message.message));
  }

  private die(reason: string): void {
    if (this.ending) return;
    this.end(new Error(reason));
    this.listener.onDeath?.(reason);
  }

  private end(error: Error): void {
    this.ending ??= error;
    for (const call of this.pending.values()) call.reject(error);
  }
}
