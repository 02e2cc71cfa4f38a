// What the settings and the workspace add to a reading.
import * as vscode from 'vscode';
import type { OpenOptions } from '../../core';
import { PRICES_SETTING } from '../names';

export function pricesSetting(): unknown {
  // VS Code hands out a proxy, which can't be sent to a worker.
  return JSON.parse(JSON.stringify(vscode.workspace.getConfiguration().get(PRICES_SETTING) ?? {}));
}

export function optionsOf(uri: vscode.Uri): OpenOptions {
  const root = (vscode.workspace.getWorkspaceFolder(uri) ?? vscode.workspace.workspaceFolders?.[0])?.uri;
  return {
    workspaceRoot: root?.scheme === 'file' ? root.fsPath : undefined,
    linked: uri.scheme === 'file',
    prices: pricesSetting(),
  };
}
