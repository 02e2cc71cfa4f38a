import { isWithin } from '../source/roots';
import { listFiles } from './files';
import { type Folded, foldRuns } from './folding/fold';
import type { PoolOptions } from './pool';
import { type FileRuns, readRuns, type RunSettings } from './read-runs';

export interface CollectOptions extends PoolOptions {
  onProgress?: (done: number, total: number) => void;
}

/** Every run of these files and folders, folded. */
export async function collectRuns(
  paths: readonly string[],
  settings: RunSettings = {},
  options: CollectOptions = {},
): Promise<Folded> {
  const { files: listed, skipped } = await listFiles(paths);
  const files = listed.filter(({ path }) => !settings.roots || isWithin(settings.roots, path));
  const read: FileRuns[] = [];
  for await (const { file, done } of readRuns(files, settings, options)) {
    if (file.kind !== 'other') read.push(file);
    options.onProgress?.(done, files.length);
  }
  const folded = foldRuns(read);
  return { ...folded, skipped: [...skipped, ...folded.skipped] };
}
