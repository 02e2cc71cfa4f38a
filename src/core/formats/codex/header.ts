// Which thread a rollout is, by its first record and its id.
import type { Trace } from '../../model/trace';
import { isObject, type Key, type Node } from '../../source/node';
import { describeSession } from '../shared/session-facts';

const UUID = /^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$/;

export function isThreadId(value: unknown): value is string {
  return typeof value === 'string' && UUID.test(value);
}

/** Threads and turns have version 7 UUIDs, which open with the moment they were made. */
export function createdAt(id: unknown): number | null {
  return isThreadId(id) && id[14] === '7' ? parseInt(id.slice(0, 8) + id.slice(9, 13), 16) : null;
}

/** The first line of the oldest logs, which has no type. */
export function isBareHeader(record: unknown): boolean {
  if (!isObject(record) || 'type' in record) return false;
  return typeof record.id === 'string' && typeof record.timestamp === 'string' && 'instructions' in record;
}

const LABELS = {
  id: 'Thread',
  cwd: 'Folder',
  branch: 'Branch',
  commit_hash: 'Commit',
  cli_version: 'Codex version',
  originator: 'Client',
  model_provider: 'Provider',
  agent_nickname: 'Sub-agent',
  parent_thread_id: 'Started by thread',
  forked_from_id: 'Forked from thread',
  thread_id: 'Earlier history in thread',
};

export function describeThread(trace: Trace, header: Node): void {
  const spawn = header.at('source', 'subagent', 'thread_spawn');
  const holders = [header, header.at('git'), spawn, header.at('history_base')];
  const at = (key: Key): Node => (holders.find((holder) => holder.at(key).exists) ?? header).at(key);
  describeSession(trace, { at }, LABELS);
}
