import * as vscode from 'vscode';

export async function pickFile(title: string, near?: vscode.Uri): Promise<vscode.Uri | undefined> {
  const defaultUri = near?.scheme === 'file' ? vscode.Uri.joinPath(near, '..') : undefined;
  return (await vscode.window.showOpenDialog({ title, defaultUri }))?.[0];
}

export async function pickFolder(title: string): Promise<vscode.Uri | undefined> {
  const defaultUri = vscode.workspace.workspaceFolders?.[0]?.uri;
  return (
    await vscode.window.showOpenDialog({ title, defaultUri, canSelectFiles: false, canSelectFolders: true })
  )?.[0];
}

/** The workspace's folder, with a question only if there is not exactly one. */
export async function pickWorkspaceFolder(title: string): Promise<vscode.Uri | undefined> {
  const [first, ...others] = vscode.workspace.workspaceFolders ?? [];
  if (!first) return pickFolder(title);
  return others.length === 0 ? first.uri : (await vscode.window.showWorkspaceFolderPick({ placeHolder: title }))?.uri;
}
