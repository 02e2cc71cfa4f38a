import { homedir } from 'node:os';
import * as vscode from 'vscode';
import type { Scope } from '../../core';

export const AGENT_FOLDERS_SETTING = 'agentTrace.traces.agentFolders';

export function setAgentFolders(isOn: boolean): Thenable<void> {
  const value = isOn ? true : undefined;
  return vscode.workspace.getConfiguration().update(AGENT_FOLDERS_SETTING, value, vscode.ConfigurationTarget.Global);
}

/** Where traces are looked for. The home folder is named only once the user has asked for it. */
export function currentScope(): Scope {
  const uris = vscode.workspace.workspaceFolders?.map(({ uri }) => uri) ?? [];
  const isOn = vscode.workspace.getConfiguration().get(AGENT_FOLDERS_SETTING) === true;
  return {
    folders: uris.filter(({ scheme }) => scheme === 'file').map(({ fsPath }) => fsPath),
    machine: isOn ? { home: homedir(), platform: process.platform, env: { ...process.env } } : null,
  };
}
