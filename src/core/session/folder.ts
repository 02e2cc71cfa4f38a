import { filesIn, type WalkOptions } from '../source/disk';
import { causeOf } from '../source/refusal';
import { StoredFile } from '../source/storage';
import { isQuoted } from '../source/surroundings';
import { GLANCE_BYTES, NotATrace, recognise } from './recognise';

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

/** The files in a folder and below that are traces, whatever their names. Recognising a large one blocks the thread. */
export async function* tracesIn(root: string, options: WalkOptions = {}): AsyncIterable<string> {
  for await (const path of filesIn(root, options)) if (isTrace(path, options)) yield path;
}
