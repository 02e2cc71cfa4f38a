import * as vscode from 'vscode';
import { command } from '../contributions';
import { CLIPBOARD_SCHEME } from '../names';
import { openInspector } from '../navigation/open-editor';
import type { Services } from '../services';

/** Pasted requests often hold keys, so the text is kept in memory and never written anywhere. */
export function clipboard(services: Services): vscode.Disposable[] {
  const pasted = new Map<string, string>();
  let count = 0;
  return [
    vscode.workspace.registerTextDocumentContentProvider(CLIPBOARD_SCHEME, {
      provideTextDocumentContent(uri) {
        const text = pasted.get(uri.toString());
        if (text === undefined)
          throw new Error('Pasted text is not kept once its tab or window closes. Paste it again.');
        return text;
      },
    }),
    services.traces.onDidClose((trace) => pasted.delete(trace.key)),
    command('inspectClipboard', async () => {
      const text = await vscode.env.clipboard.readText();
      if (!text.trim()) throw new Error('The clipboard holds no text. Copy a stream, a request body or a log first.');
      // The time keeps it apart from a tab of the same name that was restored with the window.
      const uri = vscode.Uri.from({ scheme: CLIPBOARD_SCHEME, path: `/Clipboard ${++count}`, query: `${Date.now()}` });
      pasted.set(uri.toString(), text);
      await openInspector(services, uri);
    }),
  ];
}
