// Writes the inferred mapping of a file into the config, and shows the two side by side.
import * as vscode from 'vscode';
import { CONFIG_NAME, findConfig } from '../../core/config/discovery';
import { command } from '../contributions';
import { openInspector } from '../navigation/open-editor';
import type { Services } from '../services';
import { activeTab, customUriOf, textUriOf } from '../tabs';
import { inputOf } from '../traces/input';
import { optionsOf } from '../traces/options';
import { nameOf } from '../traces/uris';
import { pickFile } from './pick';

/** The config that applies to the file, or else where one should be made: in its workspace folder, or beside it. */
function configFor(trace: vscode.Uri): vscode.Uri {
  const found = findConfig(trace.fsPath, optionsOf(trace).workspaceRoot);
  const folder = vscode.workspace.getWorkspaceFolder(trace)?.uri ?? vscode.Uri.joinPath(trace, '..');
  return found === null ? vscode.Uri.joinPath(folder, CONFIG_NAME) : vscode.Uri.file(found);
}

export async function createMapping(services: Services, trace: vscode.Uri): Promise<void> {
  if (trace.scheme !== 'file') throw new Error('A mapping names files on disk. Save this text first.');
  const uri = configFor(trace);
  const existing = await vscode.workspace.openTextDocument(uri).then(undefined, () => undefined);
  const text = await services.sharedWorker.call('draftMapping', {
    input: await inputOf(trace),
    configText: existing?.getText(),
  });
  const wasDirty = existing?.isDirty;
  const edit = new vscode.WorkspaceEdit();
  if (existing) edit.replace(uri, new vscode.Range(0, 0, existing.lineCount, 0), text);
  else edit.createFile(uri, { contents: Buffer.from(text) });
  if (!(await vscode.workspace.applyEdit(edit))) throw new Error(`${nameOf(uri)} can't be written.`);
  if (!wasDirty) await existing?.save();

  await openInspector(services, trace);
  const document = await vscode.workspace.openTextDocument(uri);
  const start = document.positionAt(document.getText().indexOf('"formats"'));
  const selection = new vscode.Range(start, start);
  await vscode.window.showTextDocument(document, { viewColumn: vscode.ViewColumn.Beside, preview: false, selection });
}

export function mappingCommand(services: Services): vscode.Disposable[] {
  return [
    command('createMapping', async (argument) => {
      const tab = activeTab();
      const uri =
        argument instanceof vscode.Uri
          ? argument
          : (customUriOf(tab) ?? textUriOf(tab) ?? (await pickFile('Create a Mapping')));
      if (uri) await createMapping(services, uri);
    }),
  ];
}
