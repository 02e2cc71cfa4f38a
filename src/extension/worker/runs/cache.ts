// What the files of one Runs page gave when they were last read. It is disposable, so no failure here stops a reading.
import { createHash } from 'node:crypto';
import { createWriteStream, type WriteStream } from 'node:fs';
import { mkdir, open, readdir, rm, stat, utimes } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { finished } from 'node:stream/promises';
import { type FileRuns, findConfig, type FoundFile, type RunSettings, stampOf, statOrNull } from '../../../core';

const KEPT_MS = 30 * 24 * 3600 * 1000;

export interface CachePlace {
  folder: string;
  /** Tells one page's runs from another's. */
  source: unknown;
  /** Changes with the program that reads. */
  build: string;
}

/** One line of a cache file. */
interface Entry {
  /** Of the file and of all else that is known to bear on it before it is read. */
  stamp: string;
  linkedStamps: (string | null)[];
  file: FileRuns;
}

const digestOf = (value: unknown): string => createHash('sha1').update(JSON.stringify(value)).digest('hex');
const ignore = (): undefined => undefined;

export function linkedOf(file: FileRuns): string[] {
  return file.kind === 'trace' ? file.linked : [];
}

/** A sub-agent's log may yet turn up with no change to any file that was read, and a failure may pass. */
function isSettled(file: FileRuns): boolean {
  if (file.kind !== 'trace') return file.kind !== 'unreadable';
  return file.runs.every(({ row }) => !row.countsAreLowerBound);
}

function entryIn(line: string): Entry | null {
  try {
    return JSON.parse(line) as Entry | null;
  } catch {
    return null;
  }
}

/** Entries are appended as files are read, so a reading that is cut short is not lost. */
export class RowCache {
  private readonly path: string;
  private readonly openedMs = Date.now();
  /** Taken before any file is read, so that a change during the reading makes its entry stale. */
  private readonly stamps = new Map<string, string>();
  private output: WriteStream | undefined;

  constructor(
    private readonly place: CachePlace,
    files: readonly FoundFile[],
    settings: RunSettings,
  ) {
    this.path = join(place.folder, `${digestOf(place.source)}.jsonl`);
    const byFolder = new Map<string, string>();
    for (const { path, isNamed } of files) {
      const folder = dirname(path);
      if (!byFolder.has(folder)) {
        const config = findConfig(path, settings.workspaceRoot);
        byFolder.set(folder, digestOf([place.build, settings.prices, config && (stampOf(config) ?? config)]));
      }
      this.stamps.set(path, `${byFolder.get(folder)} ${isNamed} ${stampOf(path)}`);
    }
  }

  /** Gives what still holds to `take`, and drops the rest from the disk. */
  async load(take: (file: FileRuns) => void): Promise<void> {
    const fresh = new Map<string, Entry>();
    let lines = 0;
    const input = await open(this.path).catch(ignore);
    try {
      for await (const line of input?.readLines() ?? []) {
        const entry = entryIn(line);
        lines++;
        if (!entry?.file || fresh.has(entry.file.path) || !this.holds(entry)) continue;
        fresh.set(entry.file.path, entry);
        take(entry.file);
      }
      await mkdir(this.place.folder, { recursive: true });
      if (fresh.size < lines) await rm(this.path, { force: true });
      else await utimes(this.path, new Date(), new Date()).catch(ignore);
      this.output = createWriteStream(this.path, { flags: 'a', mode: 0o600 }).on('error', ignore);
      if (fresh.size < lines) for (const entry of fresh.values()) this.write(entry);
    } catch {
      // What it lacks is read from the traces.
    }
  }

  add(file: FileRuns): void {
    const linked = linkedOf(file);
    const stamp = this.stamps.get(file.path);
    if (stamp === undefined || !isSettled(file)) return;
    const linkedStamps = linked.map(stampOf);
    // A linked file is known only after the reading, and may have grown since.
    const isRecent = (path: string): boolean => (statOrNull(path)?.ctimeMs ?? Infinity) >= this.openedMs;
    if (!linked.some(isRecent)) this.write({ stamp, linkedStamps, file });
  }

  /** Also removes the caches of pages that have not been opened for a month. */
  async close(): Promise<void> {
    if (this.output) await finished(this.output.end()).catch(ignore);
    for (const name of await readdir(this.place.folder).catch(() => [])) {
      const path = join(this.place.folder, name);
      const stats = await stat(path).catch(ignore);
      if (stats && stats.mtimeMs < this.openedMs - KEPT_MS) await rm(path).catch(ignore);
    }
  }

  private holds({ stamp, linkedStamps, file }: Entry): boolean {
    return (
      stamp === this.stamps.get(file.path) &&
      linkedOf(file).every((path, index) => stampOf(path) === linkedStamps[index])
    );
  }

  private write(entry: Entry): void {
    this.output?.write(`${JSON.stringify(entry)}\n`);
  }
}
