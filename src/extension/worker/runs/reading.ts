import {
  type Catalog,
  type FileRuns,
  type FoundFile,
  listFiles,
  readRuns,
  type RunSettings,
  type Scope,
} from '../../../core';
import type { SkippedFile } from '../../../core/runs/table/row';
import { type CachePlace, linkedOf, RowCache } from './cache';

export interface RunsOrder {
  /** Files and folders, or what the Traces view lists. */
  from: { paths: string[] } | { scope: Scope; project: string | null };
  settings: RunSettings;
  threadScript?: string;
  cache: CachePlace;
}

async function listTraces(catalog: Catalog, wanted: Parameters<Catalog['files']>[0]): ReturnType<typeof listFiles> {
  const { paths, unlisted } = await catalog.files(wanted);
  return { files: paths.map((path) => ({ path, isNamed: false })), skipped: unlisted };
}

/** One pass over a page's files. What it has so far can be looked at any time. */
export class RunsReading {
  /** Null while they are being listed. */
  files: FoundFile[] | null = null;
  /** The folders that could not be listed. */
  unlisted: SkippedFile[] = [];
  /** The files that the cache had nothing for. */
  opened = 0;
  private readonly results = new Map<string, FileRuns>();
  private settled = 0;

  constructor(readonly order: RunsOrder) {}

  get done(): number {
    return this.settled + this.opened;
  }

  /** In the order of the files, so that the cache has no bearing on which copy stands for a run. */
  get soFar(): FileRuns[] {
    return this.files?.flatMap(({ path }) => this.results.get(path) ?? []) ?? [];
  }

  resultOf(path: string): FileRuns | undefined {
    return this.results.get(path);
  }

  async run(catalog: Catalog, signal: AbortSignal): Promise<void> {
    const { from, settings, threadScript } = this.order;
    const { files, skipped } = await ('paths' in from ? listFiles(from.paths) : listTraces(catalog, from));
    signal.throwIfAborted();
    [this.files, this.unlisted] = [files, skipped];
    // The answer to a question is in the traces' texts, which no cache holds.
    const cache = settings.ran || settings.text ? null : new RowCache(this.order.cache, files, settings);
    try {
      await cache?.load((file) => {
        this.settled++;
        this.results.set(file.path, file);
      });
      const linked = new Set([...this.results.values()].flatMap(linkedOf));
      const rest = files.filter(({ path }) => !this.results.has(path) && !linked.has(path));
      this.settled = files.length - rest.length;
      for await (const { file, done } of readRuns(rest, settings, { threadScript, signal })) {
        this.opened = done;
        cache?.add(file);
        this.results.set(file.path, file);
      }
      this.opened = rest.length;
    } finally {
      await cache?.close();
    }
  }
}
