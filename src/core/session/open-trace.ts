import { setImmediate as nextTurn } from 'node:timers/promises';
import { ownPricesOf } from '../config/prices';
import { type Config, type ConfigOptions, TraceConfig } from '../config/read';
import { type QueryName, type Result, runQuery } from '../views';
import type { Inspection } from '../views/inspection';
import type { TraceState } from '../views/types';
import { makeWayForPage } from '../slices';
import { causeOf } from '../source/refusal';
import { stampOf } from '../source/disk';
import type { Input } from '../source/storage';
import { LiveIndex } from './live-index';
import { Loader, type LoadOptions } from './loader';
import { mappingFor } from './own-formats';
import { runLoader } from './read-trace';
import { NotATrace } from './recognise';

export type { Input };

export type OpenOptions = LoadOptions & ConfigOptions;

const PROGRESS_INTERVAL_MS = 400;
/** A file counts as growing for this long after it last grew. */
export const GROWING_MS = 60_000;
/** Up to this size, the old index stays on screen until the new one is whole. */
const QUIET_RELOAD_BYTES = 16 * 2 ** 20;
/** A reading this long hardly misses the moment that it gives to a first screen, which this many events fill. */
const FIRST_SCREEN = { bytesLeft: 256 * 2 ** 20, events: 300 };

/** One open trace: loads it in slices, follows its files, and answers queries all the while. */
export class OpenTrace {
  state: TraceState = {
    revision: 0,
    generation: 0,
    loading: { doneBytes: 0, totalBytes: 0 },
    growing: false,
    failure: null,
  };

  private index: LiveIndex | null = null;
  private work: Promise<void> = Promise.resolve();
  /** Stops the reading in progress. */
  private stopper = new AbortController();
  private isReading = false;
  private grewAt = -Infinity;
  private isClosed = false;
  /** So that a file which failed is tried again only once it has changed. */
  private triedStamp: string | null = '';
  private triedMapping: string | undefined;
  private readonly config = new TraceConfig();

  constructor(
    private input: Input,
    private options: OpenOptions = {},
    private readonly onChange: (state: TraceState) => void = () => undefined,
  ) {}

  /** Never rejects: a file that can't be read sets `state.failure`. */
  load(): Promise<void> {
    return this.reload({});
  }

  reload(change: { input?: Input; options?: OpenOptions }): Promise<void> {
    this.input = change.input ?? this.input;
    this.options = change.options ?? this.options;
    this.stopper.abort();
    const { signal } = (this.stopper = new AbortController());
    return this.enqueue(() => (signal.aborted ? undefined : this.readAll(signal)));
  }

  /** Reads on after an append, from the start after any other change or a new mapping, and checks again if the config has changed. */
  refresh(unsavedConfigs = this.options.unsavedConfigs): Promise<void> {
    this.options = { ...this.options, unsavedConfigs };
    return this.enqueue(async (signal) => {
      this.look();
      const { index } = this;
      if (this.triedMapping !== this.currentMapping()) await this.readAll(signal);
      else if (!index) await (this.triedStamp === this.stampOnDisk() ? undefined : this.readAll(signal));
      else if (index.status === 'stale') await this.readAll(signal);
      else if (index.status === 'behind' || (this.isGrowing && index.loader.hasNewLinks())) {
        await index.readOn(signal);
        this.publish(index);
      } else if (this.state.growing !== this.isGrowing) this.publish(index);

      const current = this.index;
      if (!current?.checker || current.checker.config === this.currentConfig()) return;
      await current.prepareCheck(this.currentConfig(), signal);
      this.publish(current);
    });
  }

  /** `prices` is the setting's new value. */
  setPrices(prices: unknown): Promise<void> {
    this.options = { ...this.options, prices };
    return this.enqueue(() => void (this.index && this.publish(this.index)));
  }

  async query<N extends QueryName>(name: N, params: unknown, signal?: AbortSignal): Promise<Result<N>> {
    return this.inspect((inspection) => runQuery(inspection, name, params, signal));
  }

  /** Runs `use` on an index that is sure to match the files, so that no body is read from stale offsets. */
  async inspect<T>(use: (inspection: Inspection) => T | Promise<T>): Promise<T> {
    if (!this.isReading) this.look();
    // A loop, because a reload may stop the awaited reading and leave the index stale.
    while (!this.isClosed && (this.index ? this.index.status === 'stale' : this.isReading)) {
      await (this.isReading ? nextTurn() : this.refresh());
    }
    if (!this.index) await this.work;
    const { index } = this;
    if (!index) throw new Error(this.state.failure ?? 'The trace is not open.');
    try {
      return await use(index.inspection);
    } finally {
      if (!this.isReading) index.loader.release();
    }
  }

  close(): void {
    this.isClosed = true;
    this.stopper.abort();
    this.replaceIndex(null);
  }

  private get isGrowing(): boolean {
    return Date.now() - this.grewAt < GROWING_MS;
  }

  private enqueue(task: (signal: AbortSignal) => Promise<void> | undefined): Promise<void> {
    this.work = this.work.then(async () => {
      if (this.isClosed) return;
      const { signal } = this.stopper;
      this.isReading = true;
      try {
        await task(signal);
      } catch (error) {
        if (!signal.aborted) this.fail(error);
      } finally {
        this.isReading = false;
        this.index?.loader.release();
      }
    });
    return this.work;
  }

  private look(): void {
    if (this.index?.look()) this.grewAt = Date.now();
  }

  private stampOnDisk(): string | null {
    return this.input.bytes ? null : stampOf(this.input.path);
  }

  private currentMapping(): string | undefined {
    return JSON.stringify(mappingFor(this.input.path, this.options));
  }

  private currentConfig(): Config | null {
    return this.config.current(this.input.path, this.options);
  }

  private async readAll(signal: AbortSignal): Promise<void> {
    this.triedStamp = this.stampOnDisk();
    this.triedMapping = this.currentMapping();
    const loader = new Loader(this.input, this.options);
    const index = new LiveIndex(loader);
    const showsProgress = !this.index || loader.progress.totalBytes > QUIET_RELOAD_BYTES;
    if (showsProgress) this.adopt(index);
    let nextProgress = showsProgress ? 0 : Infinity;
    const onProgress = async (loading: Loader['progress']): Promise<void> => {
      const isLong = loading.totalBytes - loading.doneBytes > FIRST_SCREEN.bytesLeft;
      if (isLong && loader.trace.events.length > FIRST_SCREEN.events) await makeWayForPage();
      if (performance.now() < nextProgress) return;
      nextProgress = performance.now() + PROGRESS_INTERVAL_MS;
      this.publish(index, { loading });
    };
    await runLoader(loader, { ...this.options, signal, onProgress });
    await index.prepareCheck(this.currentConfig(), signal);
    if (!showsProgress) this.adopt(index);
    // A log that grew while it was read may end in half a record, which is then no fault.
    if (loader.hasGrown) this.grewAt = Date.now();
    this.publish(index, { loading: null });
  }

  private replaceIndex(index: LiveIndex | null): void {
    this.index?.loader.release();
    this.index = index;
  }

  private adopt(index: LiveIndex): void {
    this.replaceIndex(index);
    this.state = { ...this.state, generation: this.state.generation + 1, failure: null };
  }

  private publish(index: LiveIndex, change: Partial<TraceState> = {}): void {
    const growing = this.isGrowing;
    index.loader.trace.ownPrices = ownPricesOf(this.currentConfig()?.prices, this.options.prices);
    index.renewInspection(growing);
    this.setState({ ...change, growing });
  }

  private fail(error: unknown): void {
    const failure = causeOf(error);
    this.replaceIndex(null);
    if (failure !== this.state.failure)
      this.setState({ loading: null, growing: false, failure, isUnknownFormat: error instanceof NotATrace });
  }

  private setState(change: Partial<TraceState>): void {
    this.state = { ...this.state, ...change, revision: this.state.revision + 1 };
    this.onChange(this.state);
  }
}
