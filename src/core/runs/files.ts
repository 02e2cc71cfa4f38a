// The files behind the paths that a user gave, and what becomes of one that can't be read.
import { resolve } from 'node:path';
import { isTrace } from '../session/folder';
import type { MappingOptions } from '../session/own-formats';
import { NotATrace } from '../session/recognise';
import { filesIn, isFolder } from '../source/disk';
import { hasLikelyName } from '../source/file-names';
import { causeOf } from '../source/refusal';
import { type Job, Pool, type PoolOptions } from './pool';
import type { SkippedFile } from './table/row';

export interface FoundFile {
  path: string;
  /** It was named by the user, not found in a folder. */
  isNamed: boolean;
}

/** Nothing is opened yet, so files of every kind are among them. Each comes once. */
export async function listFiles(paths: readonly string[]): Promise<{ files: FoundFile[]; skipped: SkippedFile[] }> {
  const files = new Map<string, FoundFile>();
  const skipped: SkippedFile[] = [];
  const onUnreadable = (path: string, reason: string): void => void skipped.push({ path, reason });
  for (const given of new Set(paths)) {
    try {
      if (given === '-' || !isFolder(given)) files.set(resolve(given), { path: given, isNamed: true });
      else {
        for await (const path of filesIn(given, { onUnreadable }))
          if (!files.has(resolve(path))) files.set(resolve(path), { path, isNamed: false });
      }
    } catch (error) {
      onUnreadable(given, causeOf(error));
    }
  }
  return { files: [...files.values()], skipped };
}

/** `other-json` is sound JSON that is no trace, and `other` any other file in a folder. Neither is an error. */
export type Unread = { kind: 'unreadable'; reason: string } | { kind: 'other-json' | 'other' };

/** Gives a file to `read` if it may be a trace, and turns a failure into its cause. */
export async function tryReading<T>(
  { path, isNamed }: FoundFile,
  options: MappingOptions,
  read: () => Promise<T>,
): Promise<{ path: string } & (({ kind: 'trace' } & T) | Unread)> {
  if (!isNamed && !hasLikelyName(path) && !isTrace(path, options)) return { path, kind: 'other' };
  try {
    return { path, kind: 'trace', ...(await read()) };
  } catch (error) {
    const isOtherJson = !isNamed && error instanceof NotATrace && error.isOtherJson;
    return isOtherJson ? { path, kind: 'other-json' } : { path, kind: 'unreadable', reason: causeOf(error) };
  }
}

/**
 * Reads on all cores, and yields in the order of `files`, with how many of them are done. A file that was not named
 * is left out if an earlier one has linked it as its sub-agent's.
 */
export async function* readFiles<Settings, Result extends { kind: string; linked?: readonly string[] }>(
  job: Job<FoundFile, Settings, Result>,
  files: readonly FoundFile[],
  settings: Settings,
  options: PoolOptions,
): AsyncIterable<{ file: Result; found: FoundFile; done: number }> {
  const indexes = new Map(files.flatMap(({ path, isNamed }, index) => (isNamed ? [] : [[resolve(path), index]])));
  const pool = new Pool(job, files, settings, options);
  for await (const { item: found, result: file, index } of pool.results()) {
    for (const path of file.linked ?? []) {
      const linked = indexes.get(resolve(path));
      if (linked !== undefined) pool.skip(linked);
    }
    yield { file, found, done: index + 1 };
  }
}
