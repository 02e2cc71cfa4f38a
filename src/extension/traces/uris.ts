// How the core's paths map to URIs and back.
import path from 'node:path';
import * as vscode from 'vscode';

export function nameOf(uri: vscode.Uri): string {
  return path.posix.basename(uri.path);
}

/** The path by which the core knows a trace. */
export function pathOf(uri: vscode.Uri): string {
  return uri.scheme === 'file' ? uri.fsPath : path.resolve('/', uri.path);
}

/** The URI of a path that the core gave for a trace: the trace's own, or a file on disk beside it. */
export function uriIn(trace: vscode.Uri, file: string): vscode.Uri {
  return file === pathOf(trace) ? trace : vscode.Uri.file(file);
}

export function exists(uri: vscode.Uri): Thenable<boolean> {
  return vscode.workspace.fs.stat(uri).then(Boolean, () => false);
}
