// What the catalog is asked, and what it answers with.
import type { Machine } from '../formats/discovery';

/** A longer prompt would push the age and the model out of a side bar. The hover has more of it. */
export const LABEL_CHARS = 22;

export interface Scope {
  /** The workspace's folders. */
  folders: string[];
  /** Null unless the user has asked for the agents' own folders. */
  machine: Machine | null;
}

export interface Project {
  key: string;
  name: string;
  /** Null where the logs don't say. */
  folder: string | null;
  isCurrent: boolean;
}

export interface TraceHead {
  formatLabel: string;
  /** The first prompt or answered command, else the trace's own title. Null if the head of the file holds neither. */
  prompt: string | null;
  model: string | null;
  startedMs: number | null;
}

export interface ListedTrace extends TraceHead {
  path: string;
  bytes: number;
  modifiedMs: number;
  isGrowing: boolean;
  /** What tells it from other listed traces whose prompt starts the same. */
  distinction: string | null;
}

export interface TracePage {
  traces: ListedTrace[];
  hasMore: boolean;
}

/** A folder that exists but can't be listed. */
export interface UnlistedFolder {
  path: string;
  reason: string;
}

export interface Survey {
  /** The current ones first, then by their latest log. */
  projects: Project[];
  unlisted: UnlistedFolder[];
}
