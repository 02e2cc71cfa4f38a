import { join } from 'node:path';
import { isObject, memberOf } from '../../source/node';
import { homeFolder } from '../discovery';
import type { Format } from '../format';
import { EventReader } from './reader';

/** For each telling type of event, a field that it always has. Any of them will do if the header is lost. */
const SIGNATURES = new Map<unknown, string>([
  ['session.start', 'sessionId'],
  ['assistant.turn_start', 'turnId'],
  ['assistant.message', 'messageId'],
  ['tool.execution_start', 'toolCallId'],
  ['tool.execution_complete', 'toolCallId'],
]);

function isCopilotEvent(record: unknown): boolean {
  if (!isObject(record) || !('parentId' in record || 'timestamp' in record || record.type === 'session.start'))
    return false;
  const field = SIGNATURES.get(record.type);
  return field !== undefined && memberOf(record.data, field) !== undefined;
}

/** The event logs of GitHub Copilot's command-line agent. */
export const copilotCli: Format = {
  id: 'copilot-cli',
  label: 'Copilot CLI session',
  traits: { cacheAccounting: 'included', epochClock: true },
  recognise: ({ records }) => records.some(isCopilotEvent),
  readRecords: ({ builder }) => new EventReader(builder),
  discovery: {
    folders(machine) {
      const root = join(homeFolder(machine, 'COPILOT_HOME', '.copilot'), 'session-state');
      return [{ root, logs: /^(?:[^/]+\/events|[^/]+)\.jsonl$/, depth: 1 }];
    },
  },
};
