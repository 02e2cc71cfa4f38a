import type { Dirent } from 'node:fs';
import { readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { causeOf } from '../source/refusal';
import { StoredFile } from '../source/storage';
import { isQuoted } from '../source/surroundings';
import { GLANCE_BYTES, NotATrace, recognise } from './recognise';

export interface WalkOptions {
  /** False leaves out a subfolder and all below it. */
  enters?: (folder: string) => boolean;
  /** A folder or a likely trace that could not be looked into, with the cause as a sentence. The walk goes on. */
  onUnreadable?: (path: string, cause: string) => void;
}

const SKIPPED_FOLDERS = new Set(['.git', '.hg', '.svn', 'node_modules']);
/** Only such a file is scanned to its end for the keys of a trace; the others are judged by their head. */
const LIKELY_NAME = /\.(?:json|jsonl|ndjson|sse)(?:\.(?:gz|zst))?$/i;

function isTrace(path: string, { onUnreadable }: WalkOptions): boolean {
  const isLikely = LIKELY_NAME.test(path);
  let stored: StoredFile | undefined;
  try {
    stored = new StoredFile({ path }, isLikely ? undefined : GLANCE_BYTES);
    const { layout } = recognise(stored.file, isLikely ? Infinity : GLANCE_BYTES);
    return isLikely || !isQuoted(stored.file, layout);
  } catch (error) {
    if (isLikely && !(error instanceof NotATrace)) onUnreadable?.(path, causeOf(error));
    return false;
  } finally {
    stored?.release();
  }
}

async function isFile(entry: Dirent, path: string): Promise<boolean> {
  return entry.isSymbolicLink() ? ((await stat(path).catch(() => null))?.isFile() ?? false) : entry.isFile();
}

/**
 * The regular files in a folder and below, by name, and a folder's own before those of its subfolders: a session then
 * comes before its sub-agents. Links to folders are not followed, as they can form loops.
 */
export async function* filesIn(root: string, { enters, onUnreadable }: WalkOptions = {}): AsyncIterable<string> {
  const folders = [root];
  for (let folder; (folder = folders.pop()) !== undefined;) {
    let entries: Dirent[] = [];
    try {
      entries = await readdir(folder, { withFileTypes: true });
    } catch (error) {
      if (folder === root) throw error;
      onUnreadable?.(folder, causeOf(error));
    }
    const subfolders: string[] = [];
    for (const entry of entries.sort((a, b) => (a.name < b.name ? -1 : 1))) {
      const path = join(folder, entry.name);
      if (entry.isDirectory() && !SKIPPED_FOLDERS.has(entry.name) && enters?.(path) !== false) subfolders.push(path);
      else if (await isFile(entry, path)) yield path;
    }
    for (const subfolder of subfolders.reverse()) folders.push(subfolder);
  }
}

/** The files among them that are traces, whatever their names. Recognising a large one blocks the thread. */
export async function* tracesIn(root: string, options: WalkOptions = {}): AsyncIterable<string> {
  for await (const path of filesIn(root, options)) if (isTrace(path, options)) yield path;
}
