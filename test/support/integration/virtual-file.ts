import * as vscode from 'vscode';
import { resetEditor } from './editor';

export interface VirtualFile {
  uri: vscode.Uri;
  change(content: string): void;
  /** The next read ends only when the returned function is called. */
  holdNextRead(): () => void;
}

let made = 0;

function refuse(): never {
  throw vscode.FileSystemError.NoPermissions();
}

/** Runs `use` on a `run.json` in a file system of its own. */
export async function withVirtualFile(content: string, use: (file: VirtualFile) => Promise<void>): Promise<void> {
  const uri = vscode.Uri.parse(`trace-memory:/runs-${++made}/run.json`);
  const changes = new vscode.EventEmitter<vscode.FileChangeEvent[]>();
  let bytes = Buffer.from(content);
  const holds: Promise<void>[] = [];
  const files = vscode.workspace.registerFileSystemProvider(uri.scheme, {
    onDidChangeFile: changes.event,
    watch: () => vscode.Disposable.from(),
    stat: () => ({ type: vscode.FileType.File, ctime: 0, mtime: 0, size: bytes.length }),
    async readFile() {
      await holds.shift();
      return bytes;
    },
    readDirectory: refuse,
    createDirectory: refuse,
    writeFile: refuse,
    delete: refuse,
    rename: refuse,
  });
  try {
    await use({
      uri,
      change(changed) {
        bytes = Buffer.from(changed);
        changes.fire([{ type: vscode.FileChangeType.Changed, uri }]);
      },
      holdNextRead() {
        let finish = (): void => undefined;
        holds.push(new Promise((resolve) => (finish = resolve)));
        return finish;
      },
    });
  } finally {
    await resetEditor();
    files.dispose();
  }
}
