// Where a trace's bytes come from.
import { setImmediate } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Input } from '../../core';
import { CONFIG_NAME } from '../../core/config/discovery';
import { textTabsOf } from '../tabs';
import { nameOf, pathOf } from './uris';

/** The host's thread is shared with every extension, so a document is copied in slices of about this size. */
const SLICE_CHARS = 1_000_000;

export function documentOf(uri: vscode.Uri): vscode.TextDocument | undefined {
  const key = uri.toString();
  return vscode.workspace.textDocuments.find((document) => document.uri.toString() === key);
}

/** False for text that exists only as a document: untitled, pasted, or provided by another extension. */
export function isStored(uri: vscode.Uri): boolean {
  return vscode.workspace.fs.isWritableFileSystem(uri.scheme) !== undefined;
}

export async function bytesOf(document: vscode.TextDocument): Promise<Uint8Array> {
  const { version, lineCount } = document;
  const slices: Buffer[] = [];
  for (let start = 0, end = 0; start < lineCount; start = end) {
    for (let chars = 0; end < lineCount && chars < SLICE_CHARS; end++) chars += document.lineAt(end).text.length + 1;
    slices.push(Buffer.from(document.getText(new vscode.Range(start, 0, end, 0))));
    await setImmediate();
    if (document.version !== version) return bytesOf(document);
  }
  return Buffer.concat(slices);
}

export function unsavedDocumentsOf(uris: readonly vscode.Uri[]): vscode.TextDocument[] {
  const keys = new Set(uris.map(String));
  return vscode.workspace.textDocuments.filter(({ uri, isDirty }) => isDirty && keys.has(uri.toString()));
}

export function isConfig({ uri }: vscode.TextDocument): boolean {
  // Old revisions, as in a diff, have another scheme.
  return uri.scheme === 'file' && nameOf(uri) === CONFIG_NAME;
}

export function unsavedConfigs(): Required<Input>[] {
  const documents = vscode.workspace.textDocuments.filter((document) => document.isDirty && isConfig(document));
  return documents.map((document) => ({ path: pathOf(document.uri), bytes: Buffer.from(document.getText()) }));
}

/** Unsaved text wins over the file. A file on disk is read by the worker, in ranges; any other is read whole. */
export async function inputOf(uri: vscode.Uri): Promise<Input> {
  // Asking for a closed untitled document would make a new, empty one.
  if (uri.scheme === 'untitled' && textTabsOf(uri).length === 0) throw new Error('The untitled text has been closed.');
  const file = pathOf(uri);
  const document = isStored(uri) ? documentOf(uri) : await vscode.workspace.openTextDocument(uri);
  if (document && (document.isDirty || !isStored(uri))) return { path: file, bytes: await bytesOf(document) };
  return uri.scheme === 'file' ? { path: file } : { path: file, bytes: await vscode.workspace.fs.readFile(uri) };
}
