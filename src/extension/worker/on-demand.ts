import type { ArgumentOf, ResultOf } from '../../protocol/rpc';
import { WorkerClient } from './client';
import type { Jobs } from './jobs';

/** Long enough to serve someone who browses files, without keeping a thread all day. */
export const IDLE_MS = 120_000;

/** A worker for jobs that belong to no open trace. It starts when needed, also after a crash, and ends when idle. */
export class OnDemandWorker {
  private client: WorkerClient | undefined;
  private running = 0;
  private idle: NodeJS.Timeout | undefined;

  constructor(private readonly script: string) {}

  async call<N extends keyof Jobs>(
    job: N,
    argument: ArgumentOf<Jobs[N]>,
    signal?: AbortSignal,
  ): Promise<ResultOf<Jobs[N]>> {
    if (!this.client?.isOpen) this.client = new WorkerClient(this.script);
    clearTimeout(this.idle);
    this.running++;
    try {
      return await this.client.call(job, argument, { signal });
    } finally {
      if (--this.running === 0 && this.client?.isOpen) this.idle = setTimeout(() => this.dispose(), IDLE_MS);
    }
  }

  dispose(): void {
    clearTimeout(this.idle);
    this.client?.dispose();
  }
}
