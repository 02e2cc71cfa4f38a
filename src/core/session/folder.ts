import { filesIn, type WalkOptions } from '../source/disk';
import { causeOf } from '../source/refusal';
import { withFile } from '../source/storage';
import { isQuoted } from '../source/surroundings';
import { mappingFor, type MappingOptions } from './own-formats';
import { GLANCE_BYTES, NotATrace, recognise } from './recognise';

type FolderOptions = WalkOptions & MappingOptions;

const LIKELY_NAME = /\.(?:json|jsonl|ndjson|har|sse|traj|eval)(?:\.(?:gz|zst))?$/i;

/** Only such a file is scanned to its end for the keys of a trace; the others are judged by their head. */
export function hasLikelyName(path: string): boolean {
  return LIKELY_NAME.test(path);
}

/** For a file that was found in a folder, whatever its name. Recognising a large one blocks the thread. */
export function isTrace(path: string, options: FolderOptions): boolean {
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
