import { isObject, valueAt } from '../../source/node';
import type { Format } from '../format';
import { StreamReader } from './reader';

function isStreamRecord(record: unknown): boolean {
  if (!isObject(record) || typeof record.session_id !== 'string') return false;
  const { type, subtype } = record;
  if (type === 'system') return subtype === 'init' || subtype === 'hook_started';
  if (type === 'user' || type === 'assistant') return valueAt(record.message, 'content') !== undefined;
  return (type === 'stream_event' && 'parent_tool_use_id' in record) || (type === 'result' && 'num_turns' in record);
}

/** Cursor and Droid open their output alike, but give calls and reasoning records of their own. */
function isForeign(record: unknown): boolean {
  return isObject(record) && (record.type === 'tool_call' || record.type === 'thinking' || 'timestamp_ms' in record);
}

/** What `claude -p --output-format stream-json` prints. */
export const claudeStream: Format = {
  id: 'claude-stream',
  label: 'Claude Code stream',
  traits: { cacheAccounting: 'separate', epochClock: true },
  recognise: ({ records }) => records.some(isStreamRecord) && !records.some(isForeign),
  readRecords: ({ builder }) => new StreamReader(builder),
};
