// Looks at each text tab when it first comes to the front, and hands traces to the inspector.
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { openInspector, READABLE_FILE_BYTES } from '../navigation/reveal';
import { logFailure } from '../report';
import type { Services } from '../services';
import { allTabs, editorsOf, hasInspector, onDidChangeTabs, textTabsOf, textUriOf } from '../tabs';
import { inputOf, isStored } from '../traces/input';

const OPEN_SETTING = 'agentTrace.open';
type OpenMode = 'automatic' | 'onRequest' | 'off';

/** A file that VS Code takes for binary never gets a text editor, so the wait for one must end. */
const EDITOR_WAIT_MS = 3000;
/** A remote window asks before it opens a larger file, and has no editor until then. */
const REMOTE_PROMPT_BYTES = 10 * 1024 * 1024;
/** The caret of a jump is placed just after the editor appears. */
const JUMP_WAIT_MS = 60;

function openMode(): OpenMode {
  return vscode.workspace.getConfiguration().get<OpenMode>(OPEN_SETTING, 'automatic');
}

/** Files of the user's own, as opposed to output channels, old revisions and other extensions' documents. */
function isUserFile(uri: vscode.Uri): boolean {
  return uri.scheme === 'file' || (vscode.workspace.workspaceFolders ?? []).some((f) => f.uri.scheme === uri.scheme);
}

/** Waits for the tab's editor, whose caret tells whether the file was opened at a place. Some files get none. */
async function editorSettled(uri: vscode.Uri): Promise<void> {
  const largest = vscode.env.remoteName ? REMOTE_PROMPT_BYTES : READABLE_FILE_BYTES;
  if (/\.(gz|zst)$/i.test(uri.path) || (await vscode.workspace.fs.stat(uri)).size > largest) return;
  const deadline = Date.now() + EDITOR_WAIT_MS;
  while (editorsOf(uri).length === 0 && Date.now() < deadline) await sleep(10);
  await sleep(JUMP_WAIT_MS);
}

/** Puts the inspector in the place of a text tab. Unsaved text keeps its tab. */
async function replaceWithInspector(services: Services, uri: vscode.Uri, tab: vscode.Tab): Promise<void> {
  const { isPreview, group } = tab;
  const { viewColumn } = group;
  // A single click in the Explorer opens a preview and keeps the focus, and only the first can be seen from here.
  await openInspector(services, uri, { viewColumn, preview: isPreview, preserveFocus: isPreview });
  const left = textTabsOf(uri).filter(
    (each) => each.group.viewColumn === viewColumn && !each.isDirty && !each.isPinned,
  );
  // The second click of a double click can come in the middle of the swap.
  if (isPreview && left.some((each) => !each.isPreview)) await openInspector(services, uri, { viewColumn });
  await vscode.window.tabGroups.close(left, true);
}

interface SeenText {
  /** The user has been put at a place in it. */
  jumpedTo: boolean;
  deciding: boolean;
}

class Recogniser {
  private readonly seen = new Map<string, SeenText>();

  constructor(private readonly services: Services) {}

  lookAtTabs(): void {
    const open = new Set(allTabs().map((tab) => textUriOf(tab)?.toString()));
    for (const key of this.seen.keys()) if (!open.has(key)) this.seen.delete(key);
    for (const tab of allTabs()) {
      const uri = textUriOf(tab);
      if (!uri || this.seen.has(uri.toString())) continue;
      // A background tab is looked at only if it held a trace before the window was reloaded.
      if (!tab.isActive && !this.services.sources.isKeptAsText(uri)) continue;
      this.seen.set(uri.toString(), { jumpedTo: false, deciding: false });
      this.look(uri, openMode() === 'automatic');
    }
  }

  /** A search result, a problem or a link places the caret by command; restoring an editor does not. */
  noteCaret({ textEditor, kind }: vscode.TextEditorSelectionChangeEvent): void {
    const seen = this.seen.get(textEditor.document.uri.toString());
    if (seen && kind !== undefined) seen.jumpedTo = true;
  }

  /** For text that may have become a trace while it was open. It is never taken over. */
  lookAgain(uri: vscode.Uri): void {
    if (!this.services.sources.has(uri)) this.look(uri, false);
  }

  applySetting(): void {
    if (openMode() === 'off') this.services.sources.clear();
    else for (const key of this.seen.keys()) this.lookAgain(vscode.Uri.parse(key));
  }

  private look(uri: vscode.Uri, mayTakeOver: boolean): void {
    const seen = this.seen.get(uri.toString());
    const requested = this.services.sources.traceOf(uri) !== undefined;
    if (!seen || seen.deciding || !(requested || (openMode() !== 'off' && isUserFile(uri)))) return;
    seen.deciding = true;
    this.recognise(uri, mayTakeOver)
      .finally(() => (seen.deciding = false))
      .catch(logFailure);
  }

  private async recognise(uri: vscode.Uri, mayTakeOver: boolean): Promise<void> {
    const { sources, traces, sharedWorker } = this.services;
    // A preview may have replaced a preview of the inspector, which is no request for the text.
    const hadInspector = hasInspector(uri) && textTabsOf(uri).some((tab) => !tab.isPreview);
    const glance = await sharedWorker.call('glance', await inputOf(uri));
    if (!glance) {
      // A glance reads only the head, so it can miss a trace that an explicit open has recognised.
      if (sources.traceOf(uri)?.state.failure === null) sources.add(uri, { lineBased: false, opensItself: false });
      return;
    }
    if (mayTakeOver && glance.opensItself && isStored(uri) && !sources.isKeptAsText(uri)) {
      // The lease starts the read while the tabs are being swapped.
      const takenOver = await traces.using(uri, () => this.takeOver(uri, hadInspector));
      if (takenOver && textTabsOf(uri).length === 0) return;
    }
    if (textTabsOf(uri).length === 0) return;
    sources.keepAsText(uri);
    sources.add(uri, glance);
  }

  private async takeOver(uri: vscode.Uri, hadInspector: boolean): Promise<boolean> {
    await editorSettled(uri);
    // "Reopen Editor With… Text Editor" opens the text and then closes the inspector.
    const reopenedAsText = hadInspector && !hasInspector(uri);
    const tab = textTabsOf(uri).find((each) => each.isActive);
    const wanted = this.seen.get(uri.toString())?.jumpedTo || this.services.sources.isKeptAsText(uri) || reopenedAsText;
    if (!tab || tab.isDirty || wanted) return false;
    await replaceWithInspector(this.services, uri, tab);
    return true;
  }
}

export function recognition(services: Services): vscode.Disposable[] {
  const recogniser = new Recogniser(services);
  recogniser.lookAtTabs();
  return [
    onDidChangeTabs(() => recogniser.lookAtTabs()),
    vscode.window.onDidChangeTextEditorSelection((event) => recogniser.noteCaret(event)),
    vscode.workspace.onDidSaveTextDocument((document) => recogniser.lookAgain(document.uri)),
    services.traces.onDidChange((trace) => trace.state.loading === null && recogniser.lookAgain(trace.uri)),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration(OPEN_SETTING)) recogniser.applySetting();
    }),
  ];
}
