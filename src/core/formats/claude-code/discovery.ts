import { join } from 'node:path';
import { valueAt } from '../../source/node';
import { type Discovery, homeFolder } from '../discovery';

export const discovery: Discovery = {
  folders(machine) {
    const root = join(homeFolder(machine, 'CLAUDE_CONFIG_DIR', '.claude'), 'projects');
    return [{ root, logs: /^[^/]+\/(?!agent-)[^/]+\.jsonl$/, depth: 1, isByProject: true }];
  },
  isSubAgentLog: ({ records }) =>
    records.map((record) => valueAt(record, 'isSidechain')).find((mark) => mark !== undefined) === true,
};
