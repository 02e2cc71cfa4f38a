// Helpers for tests inside the extension host.
import assert from 'node:assert/strict';
import { mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import * as vscode from 'vscode';

/** Catches a hang; says nothing about speed. */
const PATIENCE_MS = 45_000;

let written = 0;

/** Writes a file in a new folder of the workspace, or in `folder`. */
export function write(name: string, content: string | Uint8Array, folder = newFolder()): vscode.Uri {
  const uri = vscode.Uri.joinPath(folder, name);
  mkdirSync(path.dirname(uri.fsPath), { recursive: true });
  writeFileSync(uri.fsPath, content);
  return uri;
}

export function newFolder(): vscode.Uri {
  return vscode.Uri.joinPath(
    vscode.workspace.workspaceFolders![0]!.uri,
    `case-${process.pid}-${Date.now()}-${++written}`,
  );
}

/** Repeats `check` until it stops throwing. */
export async function eventually<T>(check: () => T | Promise<T>): Promise<T> {
  for (const deadline = Date.now() + PATIENCE_MS; ; await delay(50)) {
    try {
      return await check();
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

export async function run<T = unknown>(command: string, ...args: unknown[]): Promise<T> {
  return vscode.commands.executeCommand<T>(command, ...args);
}

/** Every tab, as "inspector NAME", "text NAME" or "diff". */
export function tabs(): string[] {
  return vscode.window.tabGroups.all
    .flatMap((group) => group.tabs)
    .map(({ input, label }) => {
      if (input instanceof vscode.TabInputTextDiff) return 'diff';
      if (input instanceof vscode.TabInputText) return `text ${path.posix.basename(input.uri.path)}`;
      if (!(input instanceof vscode.TabInputCustom)) return label;
      return `${input.viewType.replace('agentTrace.', '')} ${path.posix.basename(input.uri.path)}`;
    });
}

export function tabsBecome(...expected: string[]): Promise<void> {
  return eventually(() => assert.deepEqual(tabs().sort(), expected.sort()));
}

/** The document, once it is recognised. That is the last step of a decision to leave a trace as text. */
export function recognisedText(uri: vscode.Uri, language = 'agent-trace-json'): Promise<vscode.TextDocument> {
  return eventually(() => {
    const document = vscode.workspace.textDocuments.find((each) => each.uri.toString() === uri.toString());
    assert.equal(document?.languageId, language);
    return document;
  });
}

export async function openAsText(uri: vscode.Uri, language?: string): Promise<vscode.TextDocument> {
  await run('vscode.open', uri, { selection: new vscode.Range(0, 0, 0, 1), preview: false });
  return recognisedText(uri, language);
}

export function positionOf(document: vscode.TextDocument, text: string): vscode.Position {
  const offset = document.getText().indexOf(text);
  assert.notEqual(offset, -1, `The document should hold ${text}`);
  return document.positionAt(offset);
}

export interface Row {
  uri: vscode.Uri;
  diagnostic: vscode.Diagnostic;
}

/** This extension's rows in Problems for a file, by either route. */
export function rowsOf(file: vscode.Uri): Row[] {
  return vscode.languages
    .getDiagnostics()
    .filter(([uri]) => uri.path === file.path)
    .flatMap(([uri, diagnostics]) => diagnostics.map((diagnostic) => ({ uri, diagnostic })))
    .filter(({ diagnostic }) => diagnostic.source === 'Agent Trace');
}

/** Waits until the file's rows are these, each as "SCHEME RULE". */
export function rowsBecome(file: vscode.Uri, ...expected: string[]): Promise<Row[]> {
  return eventually(() => {
    const rows = rowsOf(file);
    assert.deepEqual(rows.map(({ uri, diagnostic }) => `${uri.scheme} ${diagnostic.code as string}`).sort(), expected);
    return rows;
  });
}

export async function resetEditor(): Promise<void> {
  await vscode.extensions.getExtension('agent-trace.agent-trace-inspector')!.activate();
  for (const document of vscode.workspace.textDocuments.filter((each) => each.isDirty)) {
    await vscode.window.showTextDocument(document);
    await run('workbench.action.revertAndCloseActiveEditor');
  }
  await run('workbench.action.closeAllEditors');
  await tabsBecome();
}
