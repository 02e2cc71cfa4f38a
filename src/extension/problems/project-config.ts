// The project's config in the editor: its mistakes as you type, its effect on the open traces, and a first one.
import * as vscode from 'vscode';
import { CONFIG_NAME } from '../../core/config/discovery';
import { STARTER_CONFIG } from '../../core/config/starter';
import { pickWorkspaceFolder } from '../commands/pick';
import { command } from '../contributions';
import { inform, logFailure } from '../report';
import type { Services } from '../services';
import { paced } from '../timing';
import { bytesOf, documentOf, isConfig } from '../traces/input';
import { exists, nameOf, pathOf } from '../traces/uris';

const CHECK_REST_MS = 300;

async function checkOpenConfigs({ sharedWorker, problems }: Services): Promise<void> {
  for (const document of vscode.workspace.textDocuments.filter(isConfig)) {
    const { uri } = document;
    const mistakes = await sharedWorker.call('configMistakes', { path: pathOf(uri), bytes: await bytesOf(document) });
    if (documentOf(uri)) problems.setConfig(uri, mistakes);
  }
}

async function createConfig(argument: unknown): Promise<void> {
  const folder = argument instanceof vscode.Uri ? argument : await pickWorkspaceFolder(`Folder for ${CONFIG_NAME}`);
  if (!folder) return;
  const uri = vscode.Uri.joinPath(folder, CONFIG_NAME);
  if (await exists(uri)) inform(`${nameOf(folder)} has a ${CONFIG_NAME} already, so it was opened as it is.`);
  else {
    const edit = new vscode.WorkspaceEdit();
    edit.createFile(uri, { ignoreIfExists: true, contents: Buffer.from(STARTER_CONFIG) });
    if (!(await vscode.workspace.applyEdit(edit)))
      throw new Error(`${CONFIG_NAME} can't be written in ${nameOf(folder)}.`);
  }
  await vscode.window.showTextDocument(uri, { preview: false });
}

export function projectConfig(services: Services): vscode.Disposable[] {
  const check = paced(CHECK_REST_MS, () => checkOpenConfigs(services).catch(logFailure));
  // A trace on screen notices by its own poll; this reaches the hidden ones too.
  const recheckTraces = (): void => services.traces.all().forEach((trace) => void trace.refresh().catch(logFailure));
  const watcher = vscode.workspace.createFileSystemWatcher(`**/${CONFIG_NAME}`);
  check();
  return [
    check,
    vscode.workspace.onDidOpenTextDocument((document) => isConfig(document) && check()),
    vscode.workspace.onDidChangeTextDocument(({ document }) => isConfig(document) && check()),
    vscode.workspace.onDidCloseTextDocument((document) => isConfig(document) && services.problems.close(document.uri)),
    vscode.workspace.onDidSaveTextDocument((document) => isConfig(document) && recheckTraces()),
    watcher,
    watcher.onDidChange(recheckTraces),
    watcher.onDidCreate(recheckTraces),
    watcher.onDidDelete(recheckTraces),
    command('createConfig', createConfig),
  ];
}
