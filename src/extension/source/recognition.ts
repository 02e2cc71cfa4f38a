// Looks at each text tab when it first comes to the front, and again as its file grows, and hands traces to the inspector.
import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import { LIMITS } from '../../core/source/limits';
import { openInspector } from '../navigation/open-editor';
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
  const largest = vscode.env.remoteName ? REMOTE_PROMPT_BYTES : LIMITS.editorBytes;
  if (/\.(gz|zst|eval|zip)$/i.test(uri.path) || (await vscode.workspace.fs.stat(uri)).size > largest) return;
  const deadline = Date.now() + EDITOR_WAIT_MS;
  while (editorsOf(uri).length === 0 && Date.now() < deadline) await sleep(10);
  await sleep(JUMP_WAIT_MS);
}

interface SeenText {
  /** The user has been put at a place in it. */
  jumpedTo: boolean;
  deciding: boolean;
  /** Its file has changed on disk since the first look, and whether that has been looked at. */
  change?: 'new' | 'seen';
}

class Recogniser {
  private readonly seen = new Map<string, SeenText>();

  constructor(private readonly services: Services) {}

  lookAtTabs(): void {
    const open = new Set(allTabs().map((tab) => textUriOf(tab)?.toString()));
    for (const key of this.seen.keys()) if (!open.has(key)) this.seen.delete(key);
    for (const tab of allTabs()) {
      const uri = textUriOf(tab);
      const seen = uri && this.seen.get(uri.toString());
      if (!uri || (seen && (seen.deciding || seen.change !== 'new'))) continue;
      // A background tab is looked at only if it held a trace before the window was reloaded.
      if (!tab.isActive && !this.services.sources.isKeptAsText(uri)) continue;
      if (seen) seen.change = 'seen';
      else this.seen.set(uri.toString(), { jumpedTo: false, deciding: false });
      this.look(uri, openMode() === 'automatic');
    }
  }

  /** A search result, a problem or a link places the caret by command; restoring an editor does not. */
  noteCaret({ textEditor, kind }: vscode.TextEditorSelectionChangeEvent): void {
    const seen = this.seen.get(textEditor.document.uri.toString());
    if (seen && kind !== undefined) seen.jumpedTo = true;
  }

  /** A log that has only just been started may be no trace yet. */
  noteChange({ document, contentChanges }: vscode.TextDocumentChangeEvent): void {
    const seen = this.seen.get(document.uri.toString());
    if (!seen || document.isDirty || contentChanges.length === 0 || this.services.sources.isAttached(document.uri))
      return;
    seen.change = 'new';
    this.lookAtTabs();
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
    void this.recognise(uri, seen, mayTakeOver)
      .catch(logFailure)
      .then(() => {
        seen.deciding = false;
        this.lookAtTabs();
      });
  }

  private async recognise(uri: vscode.Uri, seen: SeenText, mayTakeOver: boolean): Promise<void> {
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
      await traces.using(uri, () => this.takeOver(uri, seen, hadInspector));
    }
    if (this.hasClosed(uri, seen)) return;
    if (glance.opensItself) sources.keepAsText(uri);
    sources.add(uri, glance);
  }

  private async takeOver(uri: vscode.Uri, seen: SeenText, hadInspector: boolean): Promise<void> {
    await editorSettled(uri);
    // "Reopen Editor With… Text Editor" opens the text and then closes the inspector.
    const reopenedAsText = hadInspector && !hasInspector(uri);
    const tab = textTabsOf(uri).find((each) => each.isActive);
    const wanted = seen.jumpedTo || this.services.sources.isKeptAsText(uri) || reopenedAsText;
    if (tab && !tab.isDirty && !wanted) await this.replaceWithInspector(uri, seen, tab);
  }

  /** Puts the inspector in the place of a text tab. Unsaved text keeps its tab. */
  private async replaceWithInspector(uri: vscode.Uri, seen: SeenText, { isPreview, group }: vscode.Tab): Promise<void> {
    const { viewColumn } = group;
    // VS Code does not say where the focus is. It stays in the list that opened a preview, or wherever it has gone since.
    const preserveFocus = isPreview || seen.change !== undefined;
    await openInspector(this.services, uri, { viewColumn, preview: isPreview, preserveFocus });
    if (this.hasClosed(uri, seen)) return;
    const left = textTabsOf(uri).filter((tab) => tab.group.viewColumn === viewColumn && !tab.isDirty && !tab.isPinned);
    // The second click of a double click can come in the middle of the swap.
    const isKeptSince = isPreview && left.some((tab) => !tab.isPreview);
    await vscode.window.tabGroups.close(left, true);
    if (isKeptSince) await openInspector(this.services, uri, { viewColumn });
  }

  /** A text tab that has opened since, as by another click, gets a look of its own. */
  private hasClosed(uri: vscode.Uri, seen: SeenText): boolean {
    return this.seen.get(uri.toString()) !== seen || textTabsOf(uri).length === 0;
  }
}

export function recognition(services: Services): vscode.Disposable[] {
  const recogniser = new Recogniser(services);
  recogniser.lookAtTabs();
  return [
    onDidChangeTabs(() => recogniser.lookAtTabs()),
    vscode.window.onDidChangeTextEditorSelection((event) => recogniser.noteCaret(event)),
    vscode.workspace.onDidChangeTextDocument((event) => recogniser.noteChange(event)),
    vscode.workspace.onDidSaveTextDocument((document) => recogniser.lookAgain(document.uri)),
    services.traces.onDidChange((trace) => trace.state.loading === null && recogniser.lookAgain(trace.uri)),
    vscode.workspace.onDidChangeConfiguration((event) => {
      if (event.affectsConfiguration(OPEN_SETTING)) recogniser.applySetting();
    }),
  ];
}
