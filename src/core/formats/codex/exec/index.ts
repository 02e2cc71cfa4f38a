import { asString, valueAt } from '../../../source/node';
import type { Format } from '../../format';
import { ExecReader } from './reader';

function isExecEvent(record: unknown): boolean {
  const type = valueAt(record, 'type');
  if (type === 'thread.started') return typeof valueAt(record, 'thread_id') === 'string';
  const item = valueAt(record, 'item');
  const itemType = valueAt(item, 'type') ?? valueAt(item, 'item_type');
  const isItemEvent = type === 'item.started' || type === 'item.completed';
  return isItemEvent && typeof itemType === 'string' && /^item_\d+$/.test(asString(valueAt(item, 'id')));
}

/** What `codex exec --json` prints. */
export const codexExec: Format = {
  id: 'codex-exec',
  label: 'Codex exec output',
  traits: { cacheAccounting: 'included' },
  recognise: ({ records }) => records.some(isExecEvent),
  readRecords: ({ builder }) => new ExecReader(builder),
};
