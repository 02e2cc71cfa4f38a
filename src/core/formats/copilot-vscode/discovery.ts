import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { textAtStart } from '../../source/storage';
import { type Discovery, editorFolders } from '../discovery';

export const discovery: Discovery = {
  folders: (machine) =>
    editorFolders(machine).flatMap((user) => [
      {
        root: join(user, 'workspaceStorage'),
        logs: /^[^/]+\/chatSessions\/[^/]+\.jsonl?$/,
        depth: 2,
        isByProject: true,
      },
      { root: join(user, 'globalStorage', 'emptyWindowChatSessions'), logs: /^[^/]+\.jsonl?$/, depth: 0 },
    ]),
  projectOf(folder) {
    const uri = /"folder"\s*:\s*"(file:[^"]+)"/.exec(textAtStart(join(folder, 'workspace.json'), 2048))?.[1];
    return uri && fileURLToPath(uri);
  },
};
