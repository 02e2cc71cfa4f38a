import { WorkerClient, type WorkerListener } from './client';
import { IDLE_MS } from './on-demand';

/** By then the trace that took the last one has shown its first screen. */
const START_AFTER_MS = 2500;

/** Whoever opens a trace often opens another, so the worker for that is started ahead. */
export class SpareWorker {
  private spare: { client: WorkerClient; listener: WorkerListener } | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(private readonly script: string) {}

  /** The caller must dispose of it. */
  take(listener: WorkerListener): WorkerClient {
    const { spare } = this;
    this.spare = undefined;
    clearTimeout(this.timer);
    this.timer = setTimeout(() => this.start(), START_AFTER_MS);
    if (!spare?.client.isOpen) return new WorkerClient(this.script, listener);
    Object.assign(spare.listener, listener);
    return spare.client;
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.spare?.client.dispose();
  }

  private start(): void {
    const listener: WorkerListener = {};
    this.spare = { client: new WorkerClient(this.script, listener), listener };
    this.timer = setTimeout(() => this.dispose(), IDLE_MS);
  }
}
