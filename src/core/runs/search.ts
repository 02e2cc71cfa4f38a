// A search of every trace in a folder.
import { resolve } from 'node:path';
import { Matcher, type SearchPattern } from '../analysis/search/pattern';
import { type ReadOptions, readTrace } from '../session/read-trace';
import { type MatchingEvent, matchingEvents } from '../views/matching-events';
import { type FoundFile, readFiles, tryReading, type Unread } from './files';
import type { Job, PoolOptions } from './pool';

type SearchSettings = Pick<ReadOptions, 'configPath' | 'workspaceRoot' | 'linked'> & { pattern: SearchPattern };
export type FileMatches = { path: string } & ({ kind: 'trace'; linked: string[]; events: MatchingEvent[] } | Unread);

export const SEARCH_JOB: Job<FoundFile, SearchSettings, FileMatches> = {
  name: 'search',
  run: (file, settings) =>
    tryReading(file, settings, async () => {
      const loaded = await readTrace({ path: file.path }, settings);
      try {
        const events = [...(await matchingEvents(loaded.trace, new Matcher(settings.pattern)))];
        // A copy, as each excerpt would keep its whole text alive.
        return { events: structuredClone(events), linked: loaded.trace.files.slice(1).map(({ path }) => path) };
      } finally {
        loaded.release();
      }
    }),
};

/** In the order of `files`. A sub-agent's matches come once, whether its file is before or after its caller's. */
export async function* searchFiles(
  files: readonly FoundFile[],
  settings: SearchSettings,
  options: PoolOptions = {},
): AsyncIterable<FileMatches> {
  const searched = new Set<string>();
  for await (const { file } of readFiles(SEARCH_JOB, files, settings, options)) {
    if (file.kind !== 'trace') yield file;
    else {
      yield { ...file, events: file.events.filter(({ path }) => !searched.has(resolve(path))) };
      for (const path of [file.path, ...file.linked]) searched.add(resolve(path));
    }
  }
}
