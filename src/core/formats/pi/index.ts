import { join } from 'node:path';
import { isObject } from '../../source/node';
import { homeFolder } from '../discovery';
import type { Format } from '../format';
import { mending } from './mending';
import { SessionReader } from './reader';

function isSessionRecord(record: unknown): boolean {
  if (!isObject(record)) return false;
  const { type, message } = record;
  if (type === 'session') return typeof record.id === 'string' && typeof record.cwd === 'string';
  // For a file that has lost its header, and for the RPC mode, which prints none.
  const isEntry = type === 'message' && typeof record.timestamp === 'string';
  if ((!isEntry && type !== 'message_end' && type !== 'message_start') || !isObject(message)) return false;
  return message.role === 'toolResult' || (message.role === 'assistant' && 'stopReason' in message && 'api' in message);
}

/** The session files of the pi coding agent, and the events that it prints when run headless. */
export const pi: Format = {
  id: 'pi',
  label: 'pi session',
  traits: { cacheAccounting: 'separate', epochClock: true, resumesByParents: true },
  recognise: ({ records }) => records.some(isSessionRecord),
  readRecords: ({ builder }) => new SessionReader(builder),
  mending,
  discovery: {
    folders(machine) {
      const root = join(homeFolder(machine, 'PI_CODING_AGENT_DIR', '.pi', 'agent'), 'sessions');
      const usual = { root, logs: /^[^/]+\/[^/]+\.jsonl$/, depth: 1, isByProject: true };
      if (!machine.env.PI_CODING_AGENT_SESSION_DIR) return [usual];
      return [usual, { root: homeFolder(machine, 'PI_CODING_AGENT_SESSION_DIR'), logs: /\.jsonl$/, depth: 0 }];
    },
  },
};
