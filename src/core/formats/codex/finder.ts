import { basename, dirname, join, resolve } from 'node:path';
import { LRUCache } from 'lru-cache';
import { decodeJson } from '../../model/body';
import type { Link } from '../../model/trace';
import { isFile, namesIn, stampOf, statOrNull } from '../../source/disk';
import { valueAt } from '../../source/node';
import { textAtStart } from '../../source/storage';
import { createdAt } from './header';

/** A reverted thread's name gains the id of the new rollout, and an old one may be compressed. */
const ROLLOUT_NAME =
  /^rollout-(?:.*?-)?([0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12})(?:_[\w-]+)?\.jsonl(?:\.zst|\.gz)?$/;
const DATED_FOLDER = /[\\/]\d{4}[\\/]\d\d[\\/]\d\d$/;
const ARCHIVE = 'archived_sessions';
const DAY_MS = 24 * 60 * 60 * 1000;
/** Headers hold the base instructions, and reach some 22 kB. */
const HEADER_BYTES = 128 * 1024;
const MAX_OPENED_FILES = 200;
/** A file that is added this soon after another may leave its folder's time as it was. */
const CLOCK_TICK_MS = 50;

interface Listing {
  stamp: string | null;
  byThread: Map<string, string>;
  /** Logs whose names don't give their thread. */
  renamed: string[];
}

/** All logs share these, or each of a folder's thousands would list it again. */
const listings = new LRUCache<string, Listing>({ max: 64 });
const headers = new LRUCache<string, { threadId: unknown }>({ max: 4 * MAX_OPENED_FILES });

/** Finds a thread's file among the names in Codex's own folders. Nothing from the trace becomes part of a path. */
export class RolloutFinder {
  private readonly folder: string;

  constructor(path: string) {
    this.folder = dirname(resolve(path));
  }

  find({ key: threadId, call }: Link): string | null {
    for (const folder of this.foldersAround(createdAt(threadId) ?? call?.at ?? null)) {
      const path = this.list(folder).byThread.get(threadId ?? '');
      if (path && isFile(path)) return path;
    }
    return this.list(this.folder).renamed.find((path) => this.threadOf(path) === threadId) ?? null;
  }

  private foldersAround(at: number | null): string[] {
    const { folder } = this;
    const isArchived = basename(folder) === ARCHIVE;
    if (!isArchived && !DATED_FOLDER.test(folder)) return [folder];
    const sessions = resolve(folder, isArchived ? '../sessions' : '../../..');
    // Folders go by the writer's local date, which is at most a day from UTC.
    const days = at === null ? [] : [at, at - DAY_MS, at + DAY_MS].map((ms) => new Date(ms).toJSON() as string | null);
    const dated = days.flatMap((day) => (day ? join(sessions, ...day.slice(0, 10).split('-')) : []));
    return [folder, ...dated, ...(basename(sessions) === 'sessions' ? [resolve(sessions, '..', ARCHIVE)] : [])];
  }

  private list(folder: string): Listing {
    const stamp = stampOf(folder);
    const known = listings.get(folder);
    if (known?.stamp === stamp) return known;
    const isSettled = Math.abs(Date.now() - (statOrNull(folder)?.mtimeMs ?? 0)) > CLOCK_TICK_MS;
    const listing: Listing = { stamp, byThread: new Map(), renamed: [] };
    for (const name of namesIn(folder)) {
      const threadId = ROLLOUT_NAME.exec(name)?.[1];
      if (threadId) listing.byThread.set(threadId, join(folder, name));
      else if (name.endsWith('.jsonl') && listing.renamed.length < MAX_OPENED_FILES)
        listing.renamed.push(join(folder, name));
    }
    if (isSettled) listings.set(folder, listing);
    return listing;
  }

  private threadOf(path: string): unknown {
    const stamp = stampOf(path) ?? path;
    if (!headers.has(stamp)) {
      const record = decodeJson(textAtStart(path, HEADER_BYTES).split('\n', 1)[0]);
      headers.set(stamp, { threadId: valueAt(record, 'type') === 'session_meta' && valueAt(record, 'payload', 'id') });
    }
    return headers.get(stamp)?.threadId;
  }
}
