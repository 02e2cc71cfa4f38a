import { createHash } from 'node:crypto';
import { basename, dirname, join } from 'node:path';
import type { Link } from '../../model/trace';
import { isFile } from '../../source/disk';
import { asString, isObject, valueAt } from '../../source/node';
import { homeFolder, PLAIN_ID } from '../discovery';
import type { Format } from '../format';
import { OlderWireReader } from './older-wire';
import { readMessage } from './parts';
import { WireReader } from './wire';

function isMarker(record: unknown): boolean {
  if (!isObject(record)) return false;
  const { role, type } = record;
  if (role === 'meta') return typeof type === 'string' && type.startsWith('session.');
  return role === '_checkpoint' || role === '_usage' || role === '_system_prompt';
}

function isOlderRecord(record: unknown): boolean {
  return (
    /^(?:TurnBegin|StepBegin)$/.test(asString(valueAt(record, 'message', 'type'))) &&
    isObject(valueAt(record, 'message', 'payload'))
  );
}

function isWireRecord(record: unknown): boolean {
  if (!isObject(record)) return false;
  if (record.type === 'metadata')
    return 'protocol_version' in record && 'created_at' in record && Object.keys(record).length <= 4;
  return (
    'time' in record &&
    (record.type === 'context.append_loop_event' || (record.type === 'turn.prompt' && 'input' in record))
  );
}

/** Each agent of a session has a folder beside the others. */
function findSubAgentLog({ from, key }: Link): string | null {
  const path = key !== null && PLAIN_ID.test(key) ? join(dirname(from), '..', key, 'wire.jsonl') : null;
  return path && isFile(path) ? path : null;
}

/** Kimi CLI's `context.jsonl`, and what `--output-format stream-json` prints. */
export const kimi: Format = {
  id: 'kimi',
  label: 'Kimi messages',
  traits: { cacheAccounting: 'unknown' },
  recognise: ({ records }) => records.some(isMarker),
  readRecords: ({ builder }) => ({ record: (message) => readMessage(builder, message) }),
};

/** The `wire.jsonl` of Kimi Code, or of the older Kimi CLI. */
export const kimiWire: Format = {
  id: 'kimi-wire',
  label: 'Kimi session',
  traits: { cacheAccounting: 'separate', epochClock: true },
  recognise: ({ records }) => records.some((record) => isWireRecord(record) || isOlderRecord(record)),
  readRecords: (context) =>
    context.head.records.some(isOlderRecord) ? new OlderWireReader(context.builder) : new WireReader(context),
  linkFinder: () => findSubAgentLog,
  discovery: {
    folders: (machine) => [
      {
        root: join(homeFolder(machine, 'KIMI_CODE_HOME', '.kimi-code'), 'sessions'),
        logs: /\/agents\/main\/wire\.jsonl$/,
        depth: 4,
        isByProject: true,
      },
      {
        root: join(homeFolder(machine, 'KIMI_SHARE_DIR', '.kimi'), 'sessions'),
        logs: /\/wire\.jsonl$/,
        depth: 2,
        isByProject: true,
      },
    ],
    twinLogs: ['wire.jsonl', 'context.jsonl'],
    // Kimi CLI names a project's folder by one hash of its path, and Kimi Code ends the name with part of another.
    projectOf: (folder, openProjects) =>
      openProjects.find((path) => {
        const hashOf = (algorithm: string): string => createHash(algorithm).update(path).digest('hex');
        return basename(folder) === hashOf('md5') || folder.endsWith(`_${hashOf('sha256').slice(0, 12)}`);
      }),
  },
};
