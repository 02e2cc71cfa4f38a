import { setImmediate as nextTurn } from 'node:timers/promises';
import { type ConfigOptions, TraceConfig } from '../config/read';
import { type QueryName, type Result, runQuery } from '../views';
import { Inspection } from '../views/inspection';
import type { TraceState } from '../views/types';
import { Checker } from '../rules/checker';
import type { CheckConfig } from '../rules/declared/declarations';
import type { CheckResult } from '../rules/finding';
import { scanAhead } from '../secrets/scan-ahead';
import { causeOf } from '../source/refusal';
import { stampOf } from '../source/disk';
import type { Input } from '../source/storage';
import { Loader, type LoadOptions } from './loader';

export type { Input };

export interface OpenOptions extends LoadOptions, ConfigOptions {
  /** Take the file as it stands, and never as growing. */
  isSnapshot?: boolean;
  /** The bundle with which a second thread scans a large file for the rules. No result may depend on it. */
  scanScript?: string;
}

interface Index {
  loader: Loader;
  /** Null until the file is read: a rule that saw half a trace would raise false alarms. */
  checker: Checker | null;
  inspection: Inspection;
}

const UNCHECKED: CheckResult = { findings: [], judgements: [] };
/** How long loading may keep queries waiting. */
const SLICE_MS = 12;
const PROGRESS_INTERVAL_MS = 400;
/** A file counts as growing for this long after it last grew. */
export const GROWING_MS = 60_000;
/** Up to this size, the old index stays on screen until the new one is whole. */
const QUIET_RELOAD_BYTES = 16 * 2 ** 20;

/** One open trace: loads it in slices, follows its files, and answers queries all the while. */
export class OpenTrace {
  state: TraceState = {
    revision: 0,
    generation: 0,
    loading: { doneBytes: 0, totalBytes: 0 },
    growing: false,
    failure: null,
  };

  private index: Index | null = null;
  private work: Promise<void> = Promise.resolve();
  /** Raised to stop the reading in progress. */
  private attempt = 0;
  private isReading = false;
  /** The files changed under the index, which may therefore not be read from. */
  private isStale = false;
  private hasAppended = false;
  private grewAt = -Infinity;
  private isClosed = false;
  /** So that a file which failed is tried again only once it has changed. */
  private triedStamp: string | null = '';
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
    const attempt = ++this.attempt;
    return this.enqueue(() => (attempt === this.attempt ? this.readAll() : undefined));
  }

  /** Takes up what has happened to the files and the config: reads on after an append, and from the start after anything else. */
  refresh(): Promise<void> {
    return this.enqueue(async () => {
      this.look();
      const { index } = this;
      if (!index) await (this.triedStamp === this.stampOnDisk() ? undefined : this.readAll());
      else if (this.isStale) await this.readAll();
      else if (this.hasAppended || (this.isGrowing && index.loader.hasNewLinks())) await this.readOn(index);
      else if (this.state.growing !== this.isGrowing) this.publish(index, {});
      await this.followConfig();
    });
  }

  async query<N extends QueryName>(name: N, params: unknown, signal?: AbortSignal): Promise<Result<N>> {
    return this.inspect((inspection) => runQuery(inspection, name, params, signal));
  }

  /** Runs `use` on an index that is sure to match the files, so that no body is read from stale offsets. */
  async inspect<T>(use: (inspection: Inspection) => T | Promise<T>): Promise<T> {
    if (!this.isReading) this.look();
    // A reload can stop the reading that is waited for, which leaves the index as stale as it was.
    while (!this.isClosed && (this.isStale || (this.isReading && !this.index))) {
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
    this.attempt++;
    this.index?.loader.release();
    this.index = null;
  }

  private get isGrowing(): boolean {
    return !this.options.isSnapshot && Date.now() - this.grewAt < GROWING_MS;
  }

  private enqueue(task: () => Promise<void> | undefined): Promise<void> {
    this.work = this.work.then(async () => {
      if (this.isClosed) return;
      this.isReading = true;
      try {
        await task();
      } catch (error) {
        this.fail(causeOf(error));
      } finally {
        this.isReading = false;
        this.index?.loader.release();
      }
    });
    return this.work;
  }

  private look(): void {
    const loader = this.index?.loader;
    if (!loader || this.isStale || this.options.isSnapshot) return;
    const change = loader.look();
    if (change === 'appended' || (change === 'rewritten' && loader.hasGrown)) this.grewAt = Date.now();
    if (change === 'appended') this.hasAppended = true;
    else if (change !== 'none') this.isStale = true;
  }

  private stampOnDisk(): string | null {
    return this.input.bytes ? null : stampOf(this.input.path);
  }

  private async readAll(): Promise<void> {
    this.triedStamp = this.stampOnDisk();
    const loader = new Loader(this.input, this.options);
    const index: Index = { loader, checker: null, inspection: new Inspection(loader.trace, UNCHECKED) };
    const showsProgress = !this.index || loader.progress.totalBytes > QUIET_RELOAD_BYTES;
    if (showsProgress) this.adopt(index);
    const stopScanning = scanAhead(loader.trace.files[0], this.options.scanScript);
    try {
      if (!(await this.run(loader.read(), showsProgress ? index : null))) return;
    } finally {
      stopScanning();
      loader.release();
    }
    if (!(await this.startChecking(index))) return;
    if (!showsProgress) this.adopt(index);
    // A log that grew while it was read ends in half a record through no fault of its own.
    if (loader.hasGrown) this.grewAt = Date.now();
    this.publish(index, { loading: null });
  }

  private currentConfig(): CheckConfig | null {
    return this.config.current(this.input.path, this.options);
  }

  /** False if it was stopped. */
  private async startChecking(index: Index): Promise<boolean> {
    const checker = new Checker(index.loader.trace, { config: this.currentConfig() });
    if (!(await this.run(checker.prepare(), null))) return false;
    index.checker = checker;
    return true;
  }

  /** A config that changed needs a new check, but no new reading. */
  private async followConfig(): Promise<void> {
    const { index } = this;
    if (!index?.checker || index.checker.config === this.currentConfig()) return;
    if (await this.startChecking(index)) this.publish(index, {});
  }

  private async readOn(index: Index): Promise<void> {
    this.hasAppended = false;
    if (await this.run(index.loader.readOn(), null)) this.publish(index, {});
  }

  private adopt(index: Index): void {
    this.index?.loader.release();
    this.index = index;
    this.isStale = this.hasAppended = false;
    this.state = { ...this.state, generation: this.state.generation + 1, failure: null };
  }

  /** False if it was stopped. */
  private async run(steps: Iterable<void>, shown: Index | null): Promise<boolean> {
    const { attempt } = this;
    const iterator = steps[Symbol.iterator]();
    let sliceEnd = performance.now() + SLICE_MS;
    let nextProgress = 0;
    while (!iterator.next().done) {
      const now = performance.now();
      if (now < sliceEnd) continue;
      if (shown && now >= nextProgress) {
        nextProgress = now + PROGRESS_INTERVAL_MS;
        this.publish(shown, { loading: shown.loader.progress });
      }
      await nextTurn();
      if (attempt !== this.attempt) return false;
      sliceEnd = performance.now() + SLICE_MS;
    }
    return true;
  }

  private publish(index: Index, change: Partial<TraceState>): void {
    const growing = this.isGrowing;
    index.inspection = new Inspection(index.loader.trace, index.checker?.run({ growing }) ?? UNCHECKED);
    this.setState({ ...change, growing });
  }

  private fail(failure: string): void {
    this.index?.loader.release();
    this.index = null;
    this.isStale = false;
    if (failure !== this.state.failure) this.setState({ loading: null, growing: false, failure });
  }

  private setState(change: Partial<TraceState>): void {
    this.state = { ...this.state, ...change, revision: this.state.revision + 1 };
    this.onChange(this.state);
  }
}
