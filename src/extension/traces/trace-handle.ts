import type * as vscode from 'vscode';
import type { Input, OpenOptions, Params, QueryName, Result, TraceState } from '../../core';
import { Cancelled, messageOf } from '../../protocol/errors';
import type { ArgumentOf, ResultOf } from '../../protocol/rpc';
import type { WorkerClient } from '../worker/client';
import type { OnDemandWorker } from '../worker/on-demand';
import type { Jobs } from '../worker/jobs';
import { inputOf, unsavedConfigs, unsavedDocumentsOf } from './input';
import { optionsOf, pricesSetting } from './options';
import { nameOf, uriIn } from './uris';

const UNREAD: TraceState = {
  revision: 0,
  generation: 0,
  loading: { doneBytes: 0, totalBytes: 0 },
  growing: false,
  failure: null,
};

export interface TraceListener {
  onChange(trace: TraceHandle): void;
  onLinked(trace: TraceHandle): void;
  onDeath(trace: TraceHandle, reason: string): void;
}

/** The host's handle on one open trace, whose index lives in a worker of its own. */
export class TraceHandle {
  readonly key: string;
  readonly name: string;
  state = UNREAD;
  /** The files of sub-agents, by key. None is ever dropped, so that undoing an edit which unlinked one is noticed. */
  readonly linked = new Map<string, vscode.Uri>();

  private worker: WorkerClient | undefined;
  private workerGeneration = 0;
  private choices: OpenOptions = {};
  /** Settles when the worker has been told what to read. */
  private started: Promise<unknown> = Promise.resolve();
  private finished: Promise<void> = Promise.resolve();
  private disposed = false;

  constructor(
    readonly uri: vscode.Uri,
    private readonly workers: OnDemandWorker,
    private readonly listener: TraceListener,
  ) {
    this.key = uri.toString();
    this.name = nameOf(uri);
    void this.reload();
  }

  /** What a worker needs to read the trace as the editor has it now, unsaved edits included. */
  async reading(): Promise<{ input: Input; options: OpenOptions }> {
    const unsaved = await Promise.all(unsavedDocumentsOf([...this.linked.values()]).map(({ uri }) => inputOf(uri)));
    return {
      input: await inputOf(this.uri),
      options: { ...optionsOf(this.uri), ...this.choices, unsaved, unsavedConfigs: unsavedConfigs() },
    };
  }

  includes(file: vscode.Uri): boolean {
    return file.toString() === this.key || this.linked.has(file.toString());
  }

  async call<N extends keyof Jobs>(
    job: N,
    argument: ArgumentOf<Jobs[N]>,
    signal?: AbortSignal,
  ): Promise<ResultOf<Jobs[N]>> {
    await this.started;
    if (!this.worker) throw this.disposed ? new Cancelled() : new Error(this.state.failure ?? 'The trace is not open.');
    return this.worker.call(job, argument, { signal });
  }

  query<N extends QueryName>(name: N, params: Params<N>, signal?: AbortSignal): Promise<Result<N>> {
    return this.call('query', { name, params }, signal) as Promise<Result<N>>;
  }

  /** Resolves when the latest read has ended, even in failure. */
  async loaded(): Promise<void> {
    for (let read; read !== this.finished;) await (read = this.finished);
  }

  /** Reads the trace from its start, in a new worker if the last one died. `choices` last until a read fails. */
  reload(choices: OpenOptions = {}): Promise<void> {
    // An earlier choice may be why the read failed: the picked run, or the one to check against, may be gone.
    this.choices = this.state.failure === null ? { ...this.choices, ...choices } : choices;
    // In a chain, so that an older text can't overtake a newer one.
    const starting = this.started.then(() => this.startReading());
    this.started = starting.catch(() => undefined);
    this.finished = starting
      .then(async ({ reading }) => this.accept(await reading))
      .catch((error: unknown) => {
        if (!(error instanceof Cancelled)) this.fail(messageOf(error));
      });
    return this.finished;
  }

  /** Shows one run of a file that holds several, or with no id all of them. Resolves once that is read. */
  pick(traceId: string | undefined): Promise<void> {
    const isShown = this.choices.traceId === traceId && this.state.failure === null;
    return isShown ? this.loaded() : this.reload({ traceId });
  }

  /** Picks up what changed on disk. Cheap when nothing did. */
  async refresh(): Promise<void> {
    await this.loaded();
    if (this.worker?.isOpen) await this.worker.call('refresh', unsavedConfigs());
  }

  async takeNewPrices(): Promise<void> {
    await this.loaded();
    if (this.worker?.isOpen) await this.worker.call('setPrices', { prices: pricesSetting() });
  }

  dispose(): void {
    this.disposed = true;
    this.worker?.dispose();
  }

  private async startReading(): Promise<{ reading: Promise<TraceState> }> {
    const reading = await this.reading();
    if (this.disposed) throw new Cancelled();
    if (!this.worker?.isOpen) this.worker = this.startWorker();
    return { reading: this.worker.call('read', reading) };
  }

  private startWorker(): WorkerClient {
    this.workerGeneration = -1;
    return this.workers.take({
      onState: (state) => this.accept(state),
      onDeath: (reason) => {
        this.fail(reason);
        this.listener.onDeath(this, reason);
      },
    });
  }

  /** A new worker counts from zero again, so the views get counters of the host's own, which never repeat. */
  private accept(state: TraceState): void {
    const generation = this.state.generation + Number(state.generation !== this.workerGeneration);
    this.workerGeneration = state.generation;
    this.publish({ ...state, generation });
    // If this fails, so has the trace, which says why.
    if (!state.loading && state.failure === null)
      this.call('paths', null).then(
        (paths) => this.addLinked(paths),
        () => undefined,
      );
  }

  private addLinked(paths: string[]): void {
    const added = paths.map((path) => uriIn(this.uri, path)).filter((file) => !this.includes(file));
    for (const file of added) this.linked.set(file.toString(), file);
    if (added.length > 0) this.listener.onLinked(this);
  }

  private fail(failure: string): void {
    this.publish({ ...this.state, loading: null, growing: false, failure });
  }

  private publish(state: TraceState): void {
    if (this.disposed) return;
    this.state = { ...state, revision: this.state.revision + 1 };
    this.listener.onChange(this);
  }
}
