// Paths that come from outside the editor: from a link, or from a model.
import { existsSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import { asEditorPath } from '../core/display/paths';
import { isWithin } from '../core/source/roots';

export function workspaceRoots(): string[] {
  return (vscode.workspace.workspaceFolders ?? []).flatMap(({ uri }) => (uri.scheme === 'file' ? uri.fsPath : []));
}

/** A relative path starts at the first folder of the workspace that has such a file. Links are resolved. */
export function inWorkspace(given: string): { path: string; isInside: boolean } {
  const roots = workspaceRoots();
  const paths = roots.map((root) => path.resolve(root, given));
  const inside = paths.filter((each) => isWithin(roots, each));
  const found = inside.find(existsSync) ?? inside[0] ?? paths[0] ?? path.resolve(given);
  return { path: asEditorPath(found), isInside: inside.length > 0 };
}
