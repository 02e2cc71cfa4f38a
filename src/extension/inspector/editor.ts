import * as vscode from 'vscode';
import { INSPECTOR_VIEW, PRICES_SETTING } from '../names';
import { logFailure, showFailure } from '../report';
import type { Services } from '../services';
import { fromInspectorUri, keepInspector } from '../tabs';
import { perform } from './actions';
import { InspectorPanel } from './panel';
import { loadPage } from './page';

function connect(services: Services, uri: vscode.Uri, panel: vscode.WebviewPanel): void {
  const { context, traces, inspectors, selection } = services;
  const lease = traces.acquire(uri);
  const { trace } = lease;
  // If this fails, so has the trace, which says why.
  trace.call('expectPage', null).catch(() => undefined);
  const inspector = new InspectorPanel(panel, trace, loadPage(panel, context.extensionUri, 'webview'), {
    ready: (saved) => selection.restore(trace, saved),
    select: (id) => selection.set(trace, { id }, 'inspector'),
    act: (action) => void perform(services, trace, action).catch(showFailure),
    keepOpen: () => void keepInspector(uri).catch(logFailure),
  });
  const subscriptions = vscode.Disposable.from(
    lease,
    inspector,
    traces.onDidChange((changed) => changed === trace && inspector.update()),
    panel.onDidChangeViewState(() => {
      if (panel.active) inspectors.touch(inspector);
      inspector.update();
    }),
  );
  panel.onDidDispose(() => {
    inspectors.remove(inspector);
    subscriptions.dispose();
  });
  inspectors.touch(inspector);
}

/** Read-only and not text-based: VS Code's text-based custom editors fail above 50 MB. */
export function inspectorEditor(services: Services): vscode.Disposable[] {
  const provider: vscode.CustomReadonlyEditorProvider = {
    openCustomDocument: (uri) => ({ uri, dispose: () => undefined }),
    resolveCustomEditor: (document, panel) => connect(services, fromInspectorUri(document.uri), panel),
  };
  return [
    vscode.window.registerCustomEditorProvider(INSPECTOR_VIEW, provider, {
      supportsMultipleEditorsPerDocument: true,
      // The page holds only the rows on screen, and every click in Problems hides it for an instant.
      webviewOptions: { retainContextWhenHidden: true },
    }),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (!change.affectsConfiguration(PRICES_SETTING)) return;
      for (const trace of services.traces.all()) trace.takeNewPrices().catch(logFailure);
    }),
    services.selection.onDidChange(({ trace, target, shownIn }) => {
      if (shownIn !== 'inspector') services.inspectors.reveal(trace, target, false);
    }),
  ];
}
