import type { ArgumentOf, ResultOf } from '../../protocol/rpc';
import { WorkerClient, type WorkerListener } from './client';
import type { Jobs } from './jobs';

/** Long enough to serve someone who browses files, without keeping a thread all day. */
const IDLE_MS = 120_000;
/** By then the trace that took the last thread has shown its first screen. */
const REPLACE_AFTER_MS = 2500;

/**
 * A worker for jobs that belong to no open trace. It starts when needed, also after a crash, and ends when idle.
 * A trace that opens takes its thread, which has mostly just recognised that trace.
 */
export class OnDemandWorker {
  private thread: { client: WorkerClient; listener: WorkerListener } | undefined;
  private running = 0;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly script: string) {}

  async call<N extends keyof Jobs>(
    job: N,
    argument: ArgumentOf<Jobs[N]>,
    signal?: AbortSignal,
  ): Promise<ResultOf<Jobs[N]>> {
    const { client } = this.started();
    clearTimeout(this.timer);
    this.running++;
    try {
      return await client.call(job, argument, { signal });
    } finally {
      if (--this.running === 0 && this.thread?.client.isOpen) this.standBy();
    }
  }

  /** The caller must dispose of it. Whoever opens a trace often opens another, so the next thread is started ahead. */
  take(listener: WorkerListener): WorkerClient {
    if (this.running > 0) return new WorkerClient(this.script, listener);
    const thread = this.started();
    this.thread = undefined;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.standBy(), REPLACE_AFTER_MS);
    Object.assign(thread.listener, listener);
    return thread.client;
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.thread?.client.dispose();
  }

  private started(): { client: WorkerClient; listener: WorkerListener } {
    if (this.thread?.client.isOpen) return this.thread;
    const listener: WorkerListener = {};
    return (this.thread = { client: new WorkerClient(this.script, listener), listener });
  }

  private standBy(): void {
    this.started();
    this.timer = setTimeout(() => this.dispose(), IDLE_MS);
  }
}
