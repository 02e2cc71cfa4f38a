// Opens a trace's inspector or text, where it already is if it is open.
import * as vscode from 'vscode';
import { INSPECTOR_VIEW } from '../names';
import type { Services } from '../services';
import { unpackedUri } from '../source/extracts';
import { keepInspector, textTabsOf, toInspectorUri } from '../tabs';
import type { TraceHandle } from '../traces/trace-handle';
import { uriIn } from '../traces/uris';

/** Brings an inspector of the file to the front, and opens one only if there is none. */
export async function openInspector(
  { inspectors }: Services,
  uri: vscode.Uri,
  options: vscode.TextDocumentShowOptions = {},
): Promise<void> {
  const viewColumn = options.viewColumn ?? inspectors.latest(uri)?.panel.viewColumn;
  await vscode.commands.executeCommand('vscode.openWith', toInspectorUri(uri), INSPECTOR_VIEW, {
    preview: false,
    ...options,
    viewColumn,
  });
}

/** Opens a file as text, where it already is if it is open, and keeps it from being taken over. */
export async function openText(
  { sources }: Services,
  uri: vscode.Uri,
  options: vscode.TextDocumentShowOptions = {},
): Promise<void> {
  sources.keepAsText(uri);
  const tabs = textTabsOf(uri);
  const viewColumn = (tabs.find((tab) => tab.isActive) ?? tabs[0])?.group.viewColumn ?? options.viewColumn;
  await vscode.commands.executeCommand('vscode.openWith', uri, 'default', { ...options, viewColumn, preview: false });
}

/** Opens one of the trace's files as text. A compressed one is unpacked for that. */
export async function openTraceFile(
  services: Services,
  trace: TraceHandle,
  path: string,
  options: vscode.TextDocumentShowOptions,
): Promise<void> {
  const file = uriIn(trace.uri, path);
  const isCompressed = await trace.query('isCompressed', { path }).catch(() => false);
  if (isCompressed) {
    await keepInspector(trace.uri);
    await vscode.window.showTextDocument(unpackedUri(file), options);
  } else {
    services.sources.openedFrom(trace, file);
    await openText(services, file, options);
  }
}
