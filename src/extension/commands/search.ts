import type * as vscode from 'vscode';
import { openInspector } from '../navigation/reveal';
import { command } from '../report';
import type { Services } from '../services';

/** The page takes Ctrl+F itself. This serves the palette, and the key while the focus is on the editor's tab. */
export function searchCommand(services: Services): vscode.Disposable[] {
  return [
    command('search', async () => {
      const { uri } = services.active.require();
      await openInspector(services, uri);
      services.inspectors.latest(uri)?.openSearch();
    }),
  ];
}
