import { isObject, valueAt } from '../../source/node';
import type { Format } from '../format';
import { StreamReader } from './reader';

function isStreamRecord(record: unknown): boolean {
  if (!isObject(record) || typeof record.session_id !== 'string') return false;
  switch (record.type) {
    case 'system':
      return record.subtype === 'init' || record.subtype === 'hook_started';
    case 'user':
    case 'assistant':
      return valueAt(record.message, 'content') !== undefined;
    case 'stream_event':
      return 'parent_tool_use_id' in record;
    case 'result':
      return 'num_turns' in record;
    default:
      return false;
  }
}

/** What `claude -p --output-format stream-json` prints. */
export const claudeStream: Format = {
  id: 'claude-stream',
  label: 'Claude Code stream',
  traits: { cacheAccounting: 'separate', epochClock: true },
  recognise: ({ records }) => records.some(isStreamRecord),
  readRecords: ({ builder }) => new StreamReader(builder),
};
