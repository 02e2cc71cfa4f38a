// Questions about the editor's tabs. Documents won't do: above 50 MB they are hidden from extensions.
import * as vscode from 'vscode';
import { EXTRACT_SCHEME, INSPECTOR_VIEW, UNTITLED_SCHEME } from './names';
import { decodeToken } from './navigation/tokens';

export function allTabs(): vscode.Tab[] {
  return vscode.window.tabGroups.all.flatMap((group) => group.tabs);
}

export function activeTab(): vscode.Tab | undefined {
  return vscode.window.tabGroups.activeTabGroup.activeTab;
}

/** The tab in front of each group, the active group's first. */
export function visibleTabs(): vscode.Tab[] {
  const groups = vscode.window.tabGroups.all.toSorted((a, b) => Number(b.isActive) - Number(a.isActive));
  return groups.flatMap((group) => group.activeTab ?? []);
}

/** The file of a plain text tab. A diff has none. */
export function textUriOf(tab: vscode.Tab | undefined): vscode.Uri | undefined {
  return tab?.input instanceof vscode.TabInputText ? tab.input.uri : undefined;
}

export function toInspectorUri(file: vscode.Uri): vscode.Uri {
  return file.scheme === 'untitled' ? file.with({ scheme: UNTITLED_SCHEME }) : file;
}

export function fromInspectorUri(uri: vscode.Uri): vscode.Uri {
  return uri.scheme === UNTITLED_SCHEME ? uri.with({ scheme: 'untitled' }) : uri;
}

export function customUriOf(tab: vscode.Tab | undefined, viewType = INSPECTOR_VIEW): vscode.Uri | undefined {
  const input = tab?.input;
  return input instanceof vscode.TabInputCustom && input.viewType === viewType
    ? fromInspectorUri(input.uri)
    : undefined;
}

/** The key that the tab's trace has if it is one: the tab may be an inspector, a text or an extract. */
export function traceKeyOf(tab: vscode.Tab | undefined): string | undefined {
  const uri = customUriOf(tab) ?? textUriOf(tab);
  return uri?.scheme === EXTRACT_SCHEME ? decodeToken(uri.query)?.trace : uri?.toString();
}

export function hasInspector(uri: vscode.Uri): boolean {
  return allTabs().some((tab) => customUriOf(tab)?.toString() === uri.toString());
}

/** Makes a lasting tab of an inspector that is a preview, so that the next preview does not replace it. */
export async function keepInspector(uri: vscode.Uri): Promise<void> {
  const tab = visibleTabs().find((each) => each.isPreview && customUriOf(each)?.toString() === uri.toString());
  if (!tab) return;
  const options = { viewColumn: tab.group.viewColumn, preview: false, preserveFocus: true };
  await vscode.commands.executeCommand('vscode.openWith', toInspectorUri(uri), INSPECTOR_VIEW, options);
}

export function textTabsOf(uri: vscode.Uri): vscode.Tab[] {
  return allTabs().filter((tab) => textUriOf(tab)?.toString() === uri.toString());
}

export function editorsOf(uri: vscode.Uri): vscode.TextEditor[] {
  return vscode.window.visibleTextEditors.filter((editor) => editor.document.uri.toString() === uri.toString());
}

export function onDidChangeTabs(listener: () => void): vscode.Disposable {
  const { tabGroups } = vscode.window;
  return vscode.Disposable.from(tabGroups.onDidChangeTabs(listener), tabGroups.onDidChangeTabGroups(listener));
}
