// The files that may be traces, told by their names and places alone.
import { basename, sep } from 'node:path';
import type { LogFolder } from '../formats/discovery';
import { filesIn, statOrNull } from '../source/disk';
import { causeOf } from '../source/refusal';

export interface Candidate {
  path: string;
  bytes: number;
  modifiedMs: number;
  createdMs: number;
}

const LIKELY_NAME = /\.(?:json|jsonl|ndjson|sse|log|txt)(?:\.(?:gz|zst))?$/i;
/** Installed packages and caches hold thousands of JSON files, and no runs. */
const FOREIGN_FOLDERS = new Set([
  '.venv',
  'venv',
  'site-packages',
  '__pycache__',
  '.mypy_cache',
  '.tox',
  '.next',
  '.gradle',
]);

function candidateAt(path: string): Candidate[] {
  const stats = statOrNull(path);
  if (!stats?.size) return [];
  return [{ path, bytes: stats.size, modifiedMs: stats.mtimeMs, createdMs: stats.birthtimeMs || stats.mtimeMs }];
}

async function collect(
  root: string,
  wanted: { file(path: string): boolean; folder(path: string): boolean },
  problems: string[],
): Promise<Candidate[]> {
  const found: Candidate[] = [];
  const onUnreadable = (path: string, cause: string): void => void problems.push(`${path}: ${cause}`);
  try {
    for await (const path of filesIn(root, { enters: (folder) => wanted.folder(folder), onUnreadable })) {
      if (wanted.file(path)) found.push(...candidateAt(path));
    }
  } catch (error) {
    // Most people use few of the agents.
    if ((error as NodeJS.ErrnoException).code !== 'ENOENT') onUnreadable(root, causeOf(error));
  }
  return found;
}

export function candidatesInFolder(folder: string, problems: string[]): Promise<Candidate[]> {
  return collect(
    folder,
    { file: (path) => LIKELY_NAME.test(path), folder: (path) => !FOREIGN_FOLDERS.has(basename(path)) },
    problems,
  );
}

/** The names between a log folder's root and a path below it. */
export function stepsBelow({ root }: LogFolder, path: string): string[] {
  return path.slice(root.length + 1).split(sep);
}

export function logsIn(logFolder: LogFolder, problems: string[]): Promise<Candidate[]> {
  return collect(
    logFolder.root,
    {
      file: (path) => logFolder.logs.test(stepsBelow(logFolder, path).join('/')),
      folder: (path) => stepsBelow(logFolder, path).length <= logFolder.depth,
    },
    problems,
  );
}

export function newestFirst(a: Candidate, b: Candidate): number {
  return b.modifiedMs - a.modifiedMs || (a.path < b.path ? -1 : 1);
}
