import { WorkerClient } from './client';
import type { JobArgument, JobName, JobResult } from './protocol';

/** Long enough to serve someone who browses files, without keeping a thread all day. */
const IDLE_MS = 120_000;

/** A worker for jobs that belong to no open trace. It starts when needed, also after a crash, and ends when idle. */
export class OnDemandWorker {
  private client: WorkerClient | undefined;
  private running = 0;
  private idle: NodeJS.Timeout | undefined;

  constructor(private readonly script: string) {}

  async run<N extends JobName>(job: N, argument: JobArgument<N>): Promise<JobResult<N>> {
    if (!this.client?.alive) this.client = new WorkerClient(this.script);
    clearTimeout(this.idle);
    this.running++;
    try {
      return await this.client.run(job, argument);
    } finally {
      if (--this.running === 0 && this.client?.alive) this.idle = setTimeout(() => this.dispose(), IDLE_MS);
    }
  }

  dispose(): void {
    clearTimeout(this.idle);
    this.client?.dispose();
  }
}
