// The only file of the core that touches the file system.
import fs from 'node:fs';
import { join } from 'node:path';
import type { Bytes } from './bytes';
import { causeOf } from './refusal';

// These throw the system's error, which names the cause.
export { readFileSync as readFile, statSync as stat, type Stats } from 'node:fs';
export { open as openFile, rename } from 'node:fs/promises';
export const realPath = fs.realpathSync.native;

/** A path, or an open descriptor such as standard output. */
export type FileName = string | number;

function orNull<T>(attempt: () => T | undefined): T | null {
  try {
    return attempt() ?? null;
  } catch {
    return null;
  }
}

/** Null for a path that is missing or may not be looked at. Links are followed. */
export function statOrNull(path: string): fs.Stats | null {
  return orNull(() => fs.statSync(path, { throwIfNoEntry: false }));
}

/** True also of a link that leads nowhere. */
export function isNamed(path: string): boolean {
  return orNull(() => fs.lstatSync(path, { throwIfNoEntry: false })) !== null;
}

/** False for a folder, a pipe or a device. */
export function isFile(file: FileName): boolean {
  return (typeof file === 'number' ? orNull(() => fs.fstatSync(file)) : statOrNull(file))?.isFile() ?? false;
}

export function isFolder(path: string): boolean {
  return statOrNull(path)?.isDirectory() ?? false;
}

/** A text that changes when the file or its permissions do; null if the file is missing. */
export function stampOf(path: string): string | null {
  const stats = statOrNull(path);
  return stats && [path, stats.ino, stats.size, stats.mtimeMs, stats.ctimeMs].join(':');
}

/** Compares the files and not their names, which links, case and `..` can spell in many ways. */
export function isSameFile(one: FileName, other: FileName): boolean {
  const [first, second] = [one, other].map((file) =>
    orNull(() =>
      typeof file === 'number' ? fs.fstatSync(file, { bigint: true }) : fs.statSync(file, { bigint: true }),
    ),
  );
  if (!first?.isFile() || first.dev !== second?.dev || first.ino !== second.ino) return false;
  const nameOf = (file: FileName): FileName => (typeof file === 'number' ? file : realPath(file));
  // Some network drives give every file the inode 0.
  return first.ino !== 0n || nameOf(one) === nameOf(other);
}

/** The sorted names in a folder; none if it can't be read. */
export function namesIn(folder: string): string[] {
  // Most folders that are asked for don't exist, and an exception is slow.
  return (isFolder(folder) ? orNull(() => fs.readdirSync(folder).sort()) : null) ?? [];
}

export interface WalkOptions {
  /** False leaves out a subfolder and all below it. */
  enters?: (folder: string) => boolean;
  /** A folder or a likely trace that could not be looked into, with the cause as a sentence. The walk goes on. */
  onUnreadable?: (path: string, cause: string) => void;
}

const SKIPPED_FOLDERS = new Set(['.git', '.hg', '.svn', 'node_modules']);

/**
 * The regular files in a folder and below, by name, and a folder's own before those of its subfolders: a session then
 * comes before its sub-agents. Links to folders are not followed, as they can form loops.
 */
export async function* filesIn(root: string, { enters, onUnreadable }: WalkOptions = {}): AsyncIterable<string> {
  const folders = [root];
  for (let folder; (folder = folders.pop()) !== undefined;) {
    let entries: fs.Dirent[] = [];
    try {
      entries = await fs.promises.readdir(folder, { withFileTypes: true });
    } catch (error) {
      if (folder === root) throw error;
      onUnreadable?.(folder, causeOf(error));
    }
    const subfolders: string[] = [];
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = join(folder, entry.name);
      if (entry.isDirectory() && !SKIPPED_FOLDERS.has(entry.name) && enters?.(path) !== false) subfolders.push(path);
      else if (entry.isSymbolicLink() ? isFile(path) : entry.isFile()) yield path;
    }
    for (const subfolder of subfolders.reverse()) folders.push(subfolder);
  }
}

/** Holds its handle only between a read and `release`: on Windows an open handle stops the agent replacing the file. */
export class DiskBytes implements Bytes {
  readonly isOnDisk = true;
  private descriptor: number | null = null;

  constructor(
    private readonly path: string,
    public size: number,
  ) {}

  copyTo(target: Buffer, position: number): number {
    this.descriptor ??= fs.openSync(this.path, 'r');
    const wanted = Math.min(target.length, this.size - position);
    let copied = 0;
    while (copied < wanted) {
      const read = fs.readSync(this.descriptor, target, copied, wanted - copied, position + copied);
      if (read === 0) break;
      copied += read;
    }
    return copied;
  }

  release(): void {
    if (this.descriptor !== null) fs.closeSync(this.descriptor);
    this.descriptor = null;
  }
}

export function removeFile(path: string): void {
  if (isFile(path)) fs.rmSync(path, { force: true });
}

export function makeFolder(path: string): void {
  fs.mkdirSync(path, { recursive: true });
}
