import { isObject } from '../../source/node';
import type { Format } from '../format';
import { EngineLog } from './engine-log';

/** Tags such as "turn_started" are common in application logs, so each needs its own fields too. */
const SIGNS = new Map<unknown, string[]>([
  ['turn_started', ['turn_id', 'route']],
  ['route_dispatched', ['turn_id', 'route']],
  ['session_updated', ['engine_session_id', 'messages']],
  ['tool_request_snapshot', ['snapshot']],
  ['turn_usage', ['usage', 'first_token_ms']],
  ['turn_complete', ['status', 'parent_route_usage']],
]);

function isEngineRecord(record: unknown): boolean {
  if (!isObject(record)) return false;
  if (isObject(record.harness_summary)) return 'model_requests' in record.harness_summary;
  return SIGNS.get(record.event)?.every((key) => key in record) ?? false;
}

/** The events that Codewhale's engine emitted when a conformance case was recorded. Its times are masked. */
export const conformanceGolden: Format = {
  id: 'conformance-golden',
  label: 'conformance golden',
  traits: { cacheAccounting: 'included' },
  recognise: ({ records }) => records.some(isEngineRecord),
  readRecords: ({ builder }) => new EngineLog(builder),
};
