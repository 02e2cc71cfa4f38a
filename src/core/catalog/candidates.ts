// The files that may be traces, told by their names and places alone.
import { basename, sep } from 'node:path';
import type { LogFolder } from '../formats/discovery';
import { filesIn, statOrNull } from '../source/disk';
import { hasPossibleName } from '../source/file-names';
import { causeOf } from '../source/refusal';
import type { UnlistedFolder } from './views';

export interface Candidate {
  path: string;
  bytes: number;
  modifiedMs: number;
}

/** Installed packages and caches hold thousands of JSON files, and no runs. */
const FOREIGN_FOLDER = /^(?:\.?venv|site-packages|__pycache__|\.(?:mypy_cache|tox|next|gradle))$/;

type Test = (path: string) => boolean;

async function collect(root: string, isWanted: Test, enters: Test, unlisted: UnlistedFolder[]): Promise<Candidate[]> {
  const found: Candidate[] = [];
  const onUnreadable = (path: string, reason: string): void => void unlisted.push({ path, reason });
  try {
    for await (const path of filesIn(root, { enters, onUnreadable })) {
      const stats = isWanted(path) ? statOrNull(path) : null;
      if (!stats?.size) continue;
      found.push({ path, bytes: stats.size, modifiedMs: stats.mtimeMs });
    }
  } catch (error) {
    // Most people use few of the agents.
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') onUnreadable(root, causeOf(error));
  }
  return found;
}

export function candidatesInFolder(folder: string, unlisted: UnlistedFolder[]): Promise<Candidate[]> {
  const enters: Test = (path) => !FOREIGN_FOLDER.test(basename(path));
  return collect(folder, hasPossibleName, enters, unlisted);
}

/** The names between a log folder's root and a path below it. */
export function stepsBelow({ root }: LogFolder, path: string): string[] {
  return path.slice(root.length + 1).split(sep);
}

export function logsIn(folder: LogFolder, unlisted: UnlistedFolder[]): Promise<Candidate[]> {
  const isLog: Test = (path) => folder.logs.test(stepsBelow(folder, path).join('/'));
  return collect(folder.root, isLog, (path) => stepsBelow(folder, path).length <= folder.depth, unlisted);
}

export function newestFirst(a: Candidate, b: Candidate): number {
  return b.modifiedMs - a.modifiedMs || (a.path < b.path ? -1 : 1);
}
