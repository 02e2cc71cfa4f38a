// What the catalog is asked, and what it answers with.
import type { Machine } from '../formats/discovery';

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
  /** The first prompt, else the trace's own title. Null if the head of the file holds neither. */
  prompt: string | null;
  model: string | null;
}

export interface ListedTrace extends TraceHead {
  path: string;
  bytes: number;
  modifiedMs: number;
  isGrowing: boolean;
}

export interface TracePage {
  traces: ListedTrace[];
  hasMore: boolean;
}

export interface Survey {
  /** The current ones first, then by their latest log. */
  projects: Project[];
  /** A sentence on each folder that exists but can't be listed. */
  problems: string[];
}
