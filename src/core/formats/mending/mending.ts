// What a format tells `core/repair`, which makes the edits. An entry is a record of a log, or a message of a request.
import type { Key } from '../../source/node';

export const INTERRUPTED = 'This call was interrupted, and its result was lost. It may or may not have run.';

/** An `aside` is bookkeeping, and a `prompt` any other message that is not the model's. */
export type Role = 'model' | 'result' | 'prompt' | 'aside';

export interface OpenCall {
  /** Its block, item or record. */
  value: unknown;
  callId: string | null;
  name: string;
}

/** For a log whose entries name their parents. */
export interface Chain {
  idKey: string;
  parentKey: string;
  /** An id in the format's shape, from random hexadecimal digits. */
  idFrom(digits: string): string;
  /** Entries continue only those of their own lane. Null for one that nothing should continue. */
  laneOf(entry: unknown): string | null;
  /** The other places where an entry names entries. One that `opens` a stretch passes to the next when that is dropped. */
  pointersOf(entry: unknown): { path: Key[]; opens?: boolean }[];
}

export interface Resumption {
  /** Whole sentences, which lead up to the command if there is one. */
  advice: string;
  command: string | null;
}

export interface Copy {
  path: string;
  originalPath: string;
  /** The first records of the copy. */
  opening: unknown[];
}

export interface Mending {
  /** The member of a request that holds its entries. A log has none. */
  historyKey?: string;
  /** The path from an entry to its message or item. */
  messageAt: Key[];
  /** The members of a message that hold its blocks. It is empty when they all are. */
  contentKeys: string[];
  roleOf(entry: unknown): Role;
  /** Equal for neighbouring entries that are one response. Without it, each is a response of its own. */
  responseOf?(entry: unknown): unknown;
  /** False for a record of the same format that no agent would load, such as an event that it printed. */
  isEntry?(record: unknown): boolean;
  textBlock(text: string): unknown;
  /** A result that says the call was interrupted. Null if its kind can't say so, or needs an id that it lacks. */
  resultFor(call: OpenCall): unknown;
  /** For a request whose results are blocks of one message. */
  results?: {
    isCall(block: unknown): boolean;
    isResult(block: unknown): boolean;
    messageOf(blocks: unknown[]): unknown;
  };
  /** For a log: the record around a result, after the `neighbour`'s. `link` has its id and parent, if there is a chain. */
  recordFor?(result: unknown, neighbour: unknown, link: Record<string, unknown>): unknown;
  chain?: Chain;
  /** The member that numbers a log's records, where the agent needs them to run on without a gap. */
  numberKey?: string;
  /** A name by which the agent finds a copy that lies beside the original, if it goes by names. */
  copyName?(name: string): string | null;
  /** What the first record must say for the agent to take a copy of this name for a session of its own. */
  identityFor?(header: unknown, copyName: string): { path: Key[]; value: string }[];
  resume(copy: Copy): Resumption;
}

export const UUID = '[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}';

/** The members of a record that a new neighbour shares with it. */
export function membersOf(record: unknown, ...keys: string[]): Record<string, unknown> {
  return Object.fromEntries(Object.entries(record ?? {}).filter(([key]) => keys.includes(key)));
}
