// Where Gemini CLI keeps its sessions and those of their sub-agents.
import { createHash } from 'node:crypto';
import { basename, dirname, join } from 'node:path';
import type { Link } from '../../model/trace';
import { isFile } from '../../source/disk';
import { textAtStart } from '../../source/storage';
import { type Discovery, homeFolder, PLAIN_ID } from '../discovery';

export const discovery: Discovery = {
  folders(machine) {
    const root = join(homeFolder(machine, 'GEMINI_CLI_HOME'), '.gemini', 'tmp');
    return [{ root, logs: /^[^/]+\/chats\/[^/]+\.jsonl?$/, depth: 2, isByProject: true }];
  },
  // Older versions leave no note, and name the folder by the hash of the project's path.
  projectOf: (folder, openProjects) =>
    textAtStart(join(folder, '.project_root'), 2048).trim() ||
    openProjects.find((path) => createHash('sha256').update(path).digest('hex') === basename(folder)),
  isSubAgentLog: ({ root }) => root.kind === 'subagent',
};

export function findSubAgentLog({ from, parent, key, sessionId = '' }: Link): string | null {
  if (key === null || !PLAIN_ID.test(key) || !PLAIN_ID.test(sessionId)) return null;
  const folder = dirname(from);
  // A sub-agent's file is itself one folder down.
  const folders = parent.parent ? [folder, join(folder, '..', sessionId)] : [join(folder, sessionId)];
  return folders.flatMap((each) => [join(each, `${key}.jsonl`), join(each, `${key}.json`)]).find(isFile) ?? null;
}
