// The workspace's folders, and paths that come from outside the editor: from a link, or from a model.
import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import * as vscode from 'vscode';
import { asEditorPath } from '../core/display/paths';
import { isWithin } from '../core/source/roots';

export function workspaceRoots(): string[] {
  return (vscode.workspace.workspaceFolders ?? []).flatMap(({ uri }) => (uri.scheme === 'file' ? uri.fsPath : []));
}

/** Where a file is offered to be saved if it has no place of its own. */
export function usualFolder(): string {
  return workspaceRoots()[0] ?? homedir();
}

/** A relative path starts at the first folder of the workspace that has such a file. Links are resolved. */
export function inWorkspace(given: string): { path: string; isInside: boolean } {
  const roots = workspaceRoots();
  const paths = roots.map((root) => path.resolve(root, given));
  const inside = paths.filter((each) => isWithin(roots, each));
  const found = inside.find(existsSync) ?? inside[0] ?? paths[0] ?? path.resolve(given);
  return { path: asEditorPath(found), isInside: inside.length > 0 };
}
