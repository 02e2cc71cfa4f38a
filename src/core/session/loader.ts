import { resolve } from 'node:path';
import { ReadAhead } from '../ahead/read-ahead';
import type { Format, LinkFinder } from '../formats/format';
import { Builder } from '../model/builder';
import { amend } from '../model/events';
import { type Link, Trace } from '../model/trace';
import { Refusal } from '../source/refusal';
import { isWithin } from '../source/roots';
import { type Change, type Input, StoredFile } from '../source/storage';
import { FileReading } from './file-reading';
import { mappingFor, type MappingOptions } from './own-formats';
import { NotATrace, recognise, type Recognised } from './recognise';
import { Recording } from './recording';

export interface LoadOptions extends MappingOptions {
  /** One run of a file that holds several. */
  traceId?: string;
  /** False leaves out the files that belong with this one: those of sub-agents, and a case's golden. */
  linked?: boolean;
  /** Texts to read in place of sub-agents' files, such as an editor's unsaved ones. */
  unsaved?: Input[];
  /** The recorded run that judges a conformance case. */
  against?: string;
  /** A linked file is not read unless it is in one of these folders. */
  roots?: readonly string[];
  /** The script of a second thread, which reads ahead in a large file. No result may depend on it. */
  ahead?: string;
  /** What the whole file was recognised as, where the input is only its first lines. */
  recognised?: Recognised;
  /** How much is read from storage at once, and of a log between two pauses. No result may depend on it. */
  chunkBytes?: number;
}

/** Reads a trace and the files that it links to. Its generators yield wherever loading may pause. */
export class Loader {
  readonly trace: Trace;
  private readonly format: Format;
  /** By the path of the file that has the links. */
  private readonly finders = new Map<string, LinkFinder | undefined>();
  private readonly readings: FileReading[] = [];
  private readonly paths = new Set<string>();
  private waitingLinks: Link[] = [];
  private linksSeen = 0;
  private recording: Recording | null = null;

  /** Throws a `Refusal`, or the system's error, for a file that can't be read as a trace. */
  constructor(
    input: Input,
    private readonly options: LoadOptions = {},
  ) {
    const stored = new StoredFile(input);
    try {
      const recognised =
        options.recognised ??
        recognise(stored.file, Infinity, options.chunkBytes, {
          mapping: mappingFor(input.path, options),
          infers: true,
        });
      this.format = recognised.format;
      const { id, label, traits } = this.format;
      this.trace = new Trace(id, label, { ...traits }, options.traceId);
      this.trace.followsLinks = options.linked !== false;
      this.readings.push(new FileReading(stored, recognised, new Builder(this.trace), options.chunkBytes));
      this.paths.add(resolve(input.path));
    } catch (error) {
      if (stored.isCut && error instanceof NotATrace)
        throw new Refusal('The compressed file is cut off before any trace in it.');
      throw error;
    } finally {
      stored.release();
    }
  }

  get progress(): { doneBytes: number; totalBytes: number } {
    const sum = (bytesOf: (reading: FileReading) => number): number =>
      this.readings.reduce((total, reading) => total + bytesOf(reading), 0);
    return { doneBytes: sum(({ doneBytes }) => doneBytes), totalBytes: sum(({ file }) => file.bytes.size) };
  }

  /** Whether the opened file has been appended to since it was last looked at. */
  get hasGrown(): boolean {
    const stored = this.readings[0]?.stored;
    const hasGrown = stored?.isAppended() ?? false;
    stored?.release();
    return hasGrown;
  }

  /** Whether what was read of the files may no longer be where it was. Call it last: it swallows any append. */
  isRewritten(): boolean {
    return this.readings.some(({ stored }) => stored.look() === 'rewritten');
  }

  /** Whether the file of a sub-agent has turned up that was missing before. */
  hasNewLinks(): boolean {
    return this.waitingLinks.some((link) => this.find(link) !== null);
  }

  /** Null where a second thread would not pay. Pass it to `read`, and stop it afterwards. */
  startAhead(): ReadAhead | null {
    const [reading] = this.readings;
    const { ahead } = this.options;
    return reading && ahead ? ReadAhead.start(reading.file, reading.abridge, ahead) : null;
  }

  *read(ahead?: ReadAhead | null): Iterable<void> {
    yield* this.readings[0]?.read(ahead) ?? [];
    const { traceId, runs } = this.trace;
    if (traceId !== null && !runs.has(traceId)) {
      const known = [...runs.keys()].slice(0, 5);
      throw new Refusal(`The file holds no trace "${traceId}"${known.length ? `; it has ${known.join(', ')}` : ''}.`);
    }
    yield* this.followLinks();
    yield* this.readRecording();
  }

  /** What has happened to the files. After `appended`, call `readOn`; after the other changes, this index is stale. */
  look(): Change {
    if (this.recording?.hasChanged) return 'rewritten';
    // A sub-agent's own log replaces what was read from the copies in its caller's.
    if (this.waitingLinks.some((link) => link.call?.subAgent?.lacksOwnLog && this.find(link))) return 'rewritten';
    let result: Change = 'none';
    for (const [index, reading] of this.readings.entries()) {
      const change = reading.stored.look();
      reading.stored.release();
      if (change === 'none') continue;
      if (change === 'gone' && index === 0) return change;
      if (change === 'gone' || change === 'rewritten') return 'rewritten';
      if (result !== 'extended') result = reading.isResumable ? change : 'extended';
    }
    return result;
  }

  *readOn(): Iterable<void> {
    for (const reading of this.readings) {
      yield* reading.readOn();
      reading.stored.release();
    }
    yield* this.followLinks();
  }

  release(): void {
    for (const { stored } of this.readings) stored.release();
    this.recording?.release();
  }

  private *readRecording(): Iterable<void> {
    const { against, linked, chunkBytes } = this.options;
    if (!this.trace.script || (linked === false && against === undefined)) return;
    if (!this.mayRead(against ?? this.trace.script.recordingPath ?? '')) return;
    this.recording = new Recording(this.trace, against);
    yield* this.recording.read((path) => new Loader({ path }, { linked: false, chunkBytes }));
  }

  private *followLinks(): Iterable<void> {
    const { links, followsLinks } = this.trace;
    if (!followsLinks) return;
    const retries = this.waitingLinks;
    this.waitingLinks = [];
    for (const link of retries) yield* this.follow(link);
    const last: Link[] = [];
    for (let link; (link = links[this.linksSeen]); this.linksSeen++) {
      if (link.isLast) last.push(link);
      else yield* this.follow(link);
    }
    for (const link of last) yield* this.follow(link);
  }

  private *follow(link: Link): Iterable<void> {
    const { call, parent } = link;
    const reading = call?.subAgent?.lacksOwnLog ? 'missing' : this.open(link);
    if (reading === 'missing') {
      this.waitingLinks.push(link);
      // A call that was refused, or still waits for approval, has started no agent.
      if (link.key === null && call?.status !== 'ok') return;
      parent.missingLogs.add(link);
      if (call) amend(call, { logIsMissing: true });
      return;
    }
    parent.missingLogs.delete(link);
    if (call?.extra?.logIsMissing) amend(call, { logIsMissing: false });
    if (reading === 'known') return;
    this.readings.push(reading);
    yield* reading.read();
    reading.stored.release();
  }

  private find(link: Link): string | null {
    if (!this.finders.has(link.from)) this.finders.set(link.from, this.format.linkFinder?.(link.from));
    const path = this.finders.get(link.from)?.(link) ?? null;
    return path !== null && this.mayRead(path) ? path : null;
  }

  private mayRead(path: string): boolean {
    return !this.options.roots || isWithin(this.options.roots, path);
  }

  private open(link: Link): FileReading | 'missing' | 'known' {
    let stored: StoredFile | undefined;
    try {
      const path = this.find(link);
      if (path === null) return 'missing';
      link.path = path;
      if (this.paths.has(resolve(path))) return 'known';
      const unsaved = this.options.unsaved?.find((text) => resolve(text.path) === resolve(path));
      stored = new StoredFile({ path, bytes: unsaved?.bytes });
      const recognised = recognise(stored.file, Infinity, this.options.chunkBytes);
      if (recognised.format.id !== this.trace.format) return 'missing';
      this.paths.add(resolve(path));
      const builder = new Builder(this.trace, link.parent).subAgent(link.call, link.name);
      return new FileReading(stored, recognised, builder, this.options.chunkBytes);
    } catch {
      // The parent is still shown if a child is unreadable, or not written yet.
      return 'missing';
    } finally {
      stored?.release();
    }
  }
}

/** Reads a trace in one go, or until `isEnough`, which is asked wherever loading may pause. */
export function loadTrace(input: Input, options?: LoadOptions, isEnough?: (trace: Trace) => boolean): Trace {
  const loader = new Loader(input, options);
  try {
    const steps = loader.read()[Symbol.iterator]();
    while (!steps.next().done) if (isEnough?.(loader.trace)) break;
    return loader.trace;
  } finally {
    loader.release();
  }
}
