// Two texts in VS Code's diff editor, read-only. Each is forgotten when its document closes.
import * as vscode from 'vscode';
import type { Both, Side } from '../../core';
import { asLabel } from '../display/escape';

const SCHEME = 'agent-trace-compared';

const texts = new Map<string, string>();
let shown = 0;

export async function showWholeTexts(title: string, both: Both<string | null>): Promise<void> {
  const number = ++shown;
  const uriOf = (side: Side): vscode.Uri => {
    const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${number}/${side.toUpperCase()}.txt` });
    texts.set(uri.path, both[side] ?? '');
    return uri;
  };
  await vscode.commands.executeCommand('vscode.diff', uriOf('a'), uriOf('b'), asLabel(title));
}

export function wholeTexts(): vscode.Disposable[] {
  return [
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: (uri) => texts.get(uri.path) ?? 'Open this text from its comparison again.',
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SCHEME && texts.delete(uri.path)),
  ];
}
