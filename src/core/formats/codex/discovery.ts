import { join } from 'node:path';
import { valueAt } from '../../source/node';
import { type Discovery, homeFolder } from '../discovery';

export const discovery: Discovery = {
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
