import { join } from 'node:path';
import { isObject } from '../../source/node';
import { homeFolder } from '../discovery';
import type { Format } from '../format';
import { SessionReader } from './reader';

function isSessionRecord(record: unknown): boolean {
  if (!isObject(record)) return false;
  const { type, message } = record;
  if (type === 'session') return typeof record.id === 'string' && typeof record.cwd === 'string';
  // For a file that has lost its header.
  if (type !== 'message' || typeof record.timestamp !== 'string' || !isObject(message)) return false;
  return message.role === 'toolResult' || (message.role === 'assistant' && 'stopReason' in message && 'api' in message);
}

/** The session files of the pi coding agent. */
export const pi: Format = {
  id: 'pi',
  label: 'pi session',
  traits: { cacheAccounting: 'separate', epochClock: true },
  recognise: ({ records }) => records.some(isSessionRecord),
  readRecords: ({ builder }) => new SessionReader(builder),
  discovery: {
    folders(machine) {
      const root = join(homeFolder(machine, 'PI_CODING_AGENT_DIR', '.pi', 'agent'), 'sessions');
      return [{ root, logs: /^[^/]+\/[^/]+\.jsonl$/, depth: 1, isByProject: true }];
    },
  },
};
