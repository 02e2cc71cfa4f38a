import { join } from 'node:path';
import { isObject, valueAt } from '../../source/node';
import { type Discovery, homeFolder } from '../discovery';
import type { Format } from '../format';
import { ABRIDGE } from './abridging';
import { AgentFiles } from './agent-files';
import { LogReader } from './log';
import { mending } from './mending';

function isLogRecord(record: unknown): boolean {
  if (!isObject(record)) return false;
  const { type, message } = record;
  if (type === 'user' || type === 'assistant') {
    const hasEnvelope = 'parentUuid' in record || ('sessionId' in record && 'uuid' in record);
    return hasEnvelope && valueAt(message, 'content') !== undefined;
  }
  // A log can open with more bookkeeping than its head holds.
  if (type === 'summary') return 'leafUuid' in record;
  if (type === 'file-history-snapshot') return 'snapshot' in record;
  return (type === 'progress' || type === 'attachment') && 'parentUuid' in record && 'sessionId' in record;
}

const discovery: Discovery = {
  folders(machine) {
    const root = join(homeFolder(machine, 'CLAUDE_CONFIG_DIR', '.claude'), 'projects');
    return [{ root, logs: /^[^/]+\/(?!agent-)[^/]+\.jsonl$/, depth: 1, isByProject: true }];
  },
  isSubAgentLog: ({ records }) =>
    records.map((record) => valueAt(record, 'isSidechain')).find((mark) => mark !== undefined) === true,
};

/** The session logs that Claude Code keeps under `~/.claude/projects`. */
export const claudeCode: Format = {
  id: 'claude-code',
  label: 'Claude Code session',
  traits: { cacheAccounting: 'separate', epochClock: true, resumesByParents: true },
  recognise: ({ records }) => records.some(isLogRecord),
  readRecords: (context) => new LogReader(context),
  abridge: ABRIDGE,
  linkFinder(path) {
    const files = new AgentFiles(path);
    return (link) => files.logOf(link);
  },
  discovery,
  mending,
};
