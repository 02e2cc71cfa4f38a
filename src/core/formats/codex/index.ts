import { join } from 'node:path';
import type { Head } from '../../source/head';
import { isObject, valueAt } from '../../source/node';
import { type Discovery, homeFolder } from '../discovery';
import type { Format } from '../format';
import { RolloutFinder } from './finder';
import { isBareHeader } from './header';
import { mending } from './mending';
import { Rollout } from './rollout';

const ENVELOPES = new Set<unknown>(['session_meta', 'response_item', 'event_msg', 'turn_context']);
const BARE_ITEMS = new Set<unknown>(['message', 'reasoning', 'function_call', 'local_shell_call']);

function recognise({ records }: Head): boolean {
  if (records.some((record) => isObject(record) && ENVELOPES.has(record.type) && isObject(record.payload))) return true;
  const signs = [
    isBareHeader(records[0]),
    records.some((record) => valueAt(record, 'record_type') === 'state'),
    records.some((record) => BARE_ITEMS.has(valueAt(record, 'type'))),
  ];
  // Any one of them alone could be another program's.
  return signs.filter(Boolean).length >= 2;
}

const discovery: Discovery = {
  folders: (machine) =>
    ['sessions', 'archived_sessions'].map((name) => ({
      root: join(homeFolder(machine, 'CODEX_HOME', '.codex'), name),
      logs: /(?:^|\/)rollout-[^/]+\.jsonl(?:\.zst)?$/,
      depth: 3,
    })),
  // The oldest logs have it only inside their opening message.
  workingFolder: /"cwd"\s*:\s*"((?:[^"\\]|\\.)+)"|<cwd>((?:[^"\\<]|\\.)+)<\/cwd>/,
  isSubAgentLog: ({ root }) => valueAt(root, 'payload', 'source', 'subagent') !== undefined,
};

/** The log that Codex keeps of one thread, in any of its three generations. */
export const codex: Format = {
  id: 'codex',
  label: 'Codex rollout',
  traits: { cacheAccounting: 'included', epochClock: true },
  recognise,
  readRecords: (context) => new Rollout(context),
  linkFinder(path) {
    const finder = new RolloutFinder(path);
    return (link) => finder.find(link);
  },
  discovery,
  mending,
};
