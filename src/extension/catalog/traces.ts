import * as vscode from 'vscode';
import { command } from '../contributions';
import { openInspector } from '../navigation/open-editor';
import type { Services } from '../services';
import { TraceNode } from './nodes';
import { AGENT_FOLDERS_SETTING, currentScope, setAgentFolders } from './scope';
import { TracesView } from './traces-view';

async function openLatest(services: Services): Promise<void> {
  const scope = currentScope();
  const [latest] = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: 'Looking for the latest trace' },
    () => services.sharedWorker.call('latestTraces', { scope, limit: 1 }),
  );
  if (latest) return openInspector(services, vscode.Uri.file(latest.path));
  const searched = scope.machine ? "the workspace or the agents' log folders" : 'the workspace';
  const offers = scope.machine ? [] : ["Add Agents' Log Folders"];
  // Not awaited: the command is over, whether or not the notification is ever answered.
  void vscode.window.showInformationMessage(`There is no trace in ${searched}.`, ...offers).then(async (accepted) => {
    if (!accepted) return;
    await vscode.commands.executeCommand('agentTrace.traces.showAgentFolders');
    if (currentScope().machine) await vscode.commands.executeCommand('agentTrace.openLatest');
  });
}

export function tracesView(services: Services): vscode.Disposable[] {
  const view = new TracesView(services.workerScript);
  return [
    view,
    vscode.workspace.onDidChangeWorkspaceFolders(() => view.refresh()),
    vscode.workspace.onDidChangeConfiguration(
      (change) => change.affectsConfiguration(AGENT_FOLDERS_SETTING) && view.refresh(),
    ),
    command('openLatest', () => openLatest(services)),
    command(
      'traces.open',
      (uri) => uri instanceof vscode.Uri && openInspector(services, uri, { preview: true, preserveFocus: true }),
    ),
    command('traces.copyPath', (node) => node instanceof TraceNode && vscode.env.clipboard.writeText(node.uri.fsPath)),
    command('traces.refresh', () => view.refresh()),
    command('traces.showMore', (project) => typeof project === 'string' && view.showMore(project)),
    command('traces.showAgentFolders', () => setAgentFolders(true)),
    command('traces.hideAgentFolders', () => setAgentFolders(false)),
  ];
}
