import { homedir } from 'node:os';
import * as vscode from 'vscode';
import type { Scope } from '../../core';
import { workspaceRoots } from '../workspace-paths';

export const AGENT_FOLDERS_SETTING = 'agentTrace.traces.agentFolders';

export function setAgentFolders(isOn: boolean): Thenable<void> {
  const value = isOn ? true : undefined;
  return vscode.workspace.getConfiguration().update(AGENT_FOLDERS_SETTING, value, vscode.ConfigurationTarget.Global);
}

/** Where traces are looked for. The home folder is named only once the user has asked for it. */
export function currentScope(): Scope {
  const isOn = vscode.workspace.getConfiguration().get(AGENT_FOLDERS_SETTING) === true;
  return {
    folders: workspaceRoots(),
    machine: isOn ? { home: homedir(), platform: process.platform, env: { ...process.env } } : null,
  };
}
