import { isObject, valueAt } from '../../source/node';
import type { Format } from '../format';
import { HeadlessReader } from './reader';

function isHeadlessRecord(record: unknown): boolean {
  if (!isObject(record)) return false;
  const { type, stats } = record;
  if (type === undefined)
    return isObject(valueAt(stats, 'models')) && isObject(valueAt(stats, 'tools', 'totalDecisions'));
  if (typeof record.timestamp !== 'string') return false;
  if (type === 'init') return 'session_id' in record && 'model' in record && Object.keys(record).length <= 4;
  return type === 'tool_use'
    ? 'tool_id' in record && 'parameters' in record
    : type === 'result' && valueAt(stats, 'cached') !== undefined;
}

/** What `gemini -p` prints with `--output-format stream-json` or `json`. */
export const geminiHeadless: Format = {
  id: 'gemini-headless',
  label: 'Gemini CLI output',
  traits: { cacheAccounting: 'included', epochClock: true },
  recognise: ({ records }) => records.some(isHeadlessRecord),
  readRecords: ({ builder }) => new HeadlessReader(builder),
};
