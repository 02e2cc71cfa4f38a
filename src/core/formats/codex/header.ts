import { oneLine } from '../../display/text';
import type { Section } from '../../model/values';
import { isObject, type Node } from '../../source/node';

/** The first line of the oldest logs, which has no type. */
export function isBareHeader(record: unknown): boolean {
  if (!isObject(record) || 'type' in record) return false;
  return typeof record.id === 'string' && typeof record.timestamp === 'string' && 'instructions' in record;
}

export function describeSession(header: Node): Section {
  const spawn = header.at('source', 'subagent', 'thread_spawn');
  const fields: [string, string | undefined][] = [
    ['Thread', header.at('id').string],
    ['Folder', header.at('cwd').string],
    ['Branch', header.at('git', 'branch').string],
    ['Commit', header.at('git', 'commit_hash').string],
    ['Codex version', header.at('cli_version').string],
    ['Client', header.at('originator').string],
    ['Provider', header.at('model_provider').string],
    ['Sub-agent', header.at('agent_nickname').string],
    ['Started by thread', spawn.at('parent_thread_id').string ?? header.at('parent_thread_id').string],
    ['Forked from thread', header.at('forked_from_id').string],
    ['Earlier history in thread', header.at('history_base', 'thread_id').string],
  ];
  return {
    title: 'Session',
    facts: fields.flatMap(([label, value]) => (value ? [{ label, value: oneLine(value, 300) }] : [])),
  };
}
