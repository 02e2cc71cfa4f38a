import { Worker } from 'node:worker_threads';
import type { TraceState } from '../../core';
import { Peer } from '../../protocol/rpc';
import { channelOf } from './channel';
import type { Jobs, WorkerHost } from './jobs';

/** Half of the heap that all extensions share: a runaway trace ends its own worker and nothing else. */
const HEAP_LIMIT_MB = 2048;

export interface WorkerListener {
  onState?(state: TraceState): void;
  /** The worker ended without being asked to. `reason` is one sentence. */
  onDeath?(reason: string): void;
}

function causeOfDeath(error: NodeJS.ErrnoException): string {
  return error.code === 'ERR_WORKER_OUT_OF_MEMORY'
    ? 'The trace reader ran out of memory.'
    : `The trace reader stopped: ${error.message}`;
}

/** One worker thread. Every call to it settles, whatever becomes of the thread. */
export class WorkerClient extends Peer<Jobs, WorkerHost> {
  /** Resolves once the thread does nothing any more. */
  readonly exited: Promise<unknown>;
  private readonly worker: Worker;

  constructor(script: string, listener: WorkerListener = {}, heapLimitMb = HEAP_LIMIT_MB) {
    const worker = new Worker(script, { resourceLimits: { maxOldGenerationSizeMb: heapLimitMb } });
    super(channelOf(worker), { state: (state) => listener.onState?.(state) });
    this.worker = worker;
    this.exited = new Promise((resolve) => worker.once('exit', resolve));
    const die = (reason: string): void => {
      if (!this.isOpen) return;
      this.close(new Error(reason));
      listener.onDeath?.(reason);
    };
    worker.on('error', (error) => die(causeOfDeath(error)));
    worker.on('exit', (code) => die(`The trace reader stopped with exit code ${code}.`));
  }

  /** Stops the thread in the middle of whatever it does, and frees its heap. */
  dispose(): void {
    this.close();
    void this.worker.terminate();
  }
}
