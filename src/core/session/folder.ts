import { filesIn, type WalkOptions } from '../source/disk';
import { hasLikelyName } from '../source/file-names';
import { causeOf } from '../source/refusal';
import { withFile } from '../source/storage';
import { isQuoted } from '../source/surroundings';
import { mappingFor, type MappingOptions } from './own-formats';
import { GLANCE_BYTES, NotATrace, recognise } from './recognise';

type FolderOptions = WalkOptions & MappingOptions;

/** For a file that was found in a folder, whatever its name. Recognising a large one blocks the thread. */
export function isTrace(path: string, options: FolderOptions): boolean {
  // Only a file with a likely name is scanned to its end for the keys of a trace.
  const isLikely = hasLikelyName(path);
  const reach = isLikely ? Infinity : GLANCE_BYTES;
  try {
    return withFile({ path }, reach, (file) => {
      const { layout } = recognise(file, reach, undefined, { mapping: mappingFor(path, options) });
      return isLikely || !isQuoted(file, layout);
    });
  } catch (error) {
    if (isLikely && !(error instanceof NotATrace)) options.onUnreadable?.(path, causeOf(error));
    return false;
  }
}

/** The files in a folder and below that are traces. */
export async function* tracesIn(root: string, options: FolderOptions = {}): AsyncIterable<string> {
  for await (const path of filesIn(root, options)) if (isTrace(path, options)) yield path;
}
