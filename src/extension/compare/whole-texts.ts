import * as vscode from 'vscode';
import type { Both, Side } from '../../core/compare/types';
import { asLabel } from '../display/escape';

const SCHEME = 'agent-trace-compared';

/** Shows two texts in VS Code's diff editor, read-only, and forgets each when its document closes. */
export class WholeTexts {
  private readonly texts = new Map<string, string>();
  private shown = 0;
  private readonly subscriptions = vscode.Disposable.from(
    vscode.workspace.registerTextDocumentContentProvider(SCHEME, {
      provideTextDocumentContent: (uri) => this.texts.get(uri.path) ?? 'Open this text from its comparison again.',
    }),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => uri.scheme === SCHEME && this.texts.delete(uri.path)),
  );

  async show(title: string, texts: Both<string | null>): Promise<void> {
    const number = ++this.shown;
    const uriOf = (side: Side): vscode.Uri => {
      const uri = vscode.Uri.from({ scheme: SCHEME, path: `/${number}/${side.toUpperCase()}.txt` });
      this.texts.set(uri.path, texts[side] ?? '');
      return uri;
    };
    await vscode.commands.executeCommand('vscode.diff', uriOf('a'), uriOf('b'), asLabel(title));
  }

  dispose(): void {
    this.subscriptions.dispose();
  }
}
