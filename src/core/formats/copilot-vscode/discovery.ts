import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { textAtStart } from '../../source/storage';
import type { Discovery, Machine } from '../discovery';

const EDITORS = ['Code', 'Code - Insiders', 'VSCodium'];

function editorData({ home, platform, env }: Machine): string {
  if (platform === 'win32') return env.APPDATA || join(home, 'AppData', 'Roaming');
  if (platform === 'darwin') return join(home, 'Library', 'Application Support');
  return env.XDG_CONFIG_HOME || join(home, '.config');
}

export const discovery: Discovery = {
  folders: (machine) =>
    EDITORS.map((editor) => join(editorData(machine), editor, 'User')).flatMap((user) => [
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
