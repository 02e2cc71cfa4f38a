// Keeps every open trace up to date with its files, linked ones too, and with unsaved edits to them.
import * as vscode from 'vscode';
import { logFailure } from '../report';
import type { Services } from '../services';
import { onDidChangeTabs, visibleTabs } from '../tabs';
import { paced } from '../timing';
import { documentOf, isStored, unsavedDocumentsOf } from './input';
import type { TraceHandle } from './trace-handle';

/** Watchers miss events, on network drives above all, and take a while to start, so files are also polled. */
const POLL_MS = 400;
const HIDDEN_POLL_MS = 3000;
/** A virtual file system may answer over a network. */
const VIRTUAL_POLL_MS = 5000;
const REFRESH_REST_MS = 100;
const TYPING_PAUSE_MS = 250;

/** A virtual file can only be read whole, so it is read again only when its size or time has changed. */
function virtualRefresh(trace: TraceHandle): () => Promise<void> {
  const stampNow = (): Thenable<string> =>
    vscode.workspace.fs.stat(trace.uri).then(
      ({ size, mtime }) => `${size} ${mtime}`,
      () => 'missing',
    );
  let stamp = stampNow();
  return async () => {
    const before = await stamp;
    if (before !== (await (stamp = stampNow()))) await trace.reload();
  };
}

/** The folder, because a watcher on a file itself is lost when a checkpoint is renamed over it. */
function watchFolder(folder: vscode.Uri, listener: () => void): vscode.Disposable {
  const watcher = vscode.workspace.createFileSystemWatcher(new vscode.RelativePattern(folder, '*'));
  const events = [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete];
  return vscode.Disposable.from(watcher, ...events.map((on) => on(listener)));
}

function followFiles({ traces, sources }: Services, trace: TraceHandle): vscode.Disposable {
  const onDisk = trace.uri.scheme === 'file';
  const refresh = onDisk ? () => trace.refresh() : virtualRefresh(trace);
  const check = paced(REFRESH_REST_MS, () => refresh().catch(logFailure));
  const checkIfVisible = (): void => {
    if (visibleTabs().some((tab) => sources.traceOfTab(tab) === trace)) check();
  };
  const polls = onDisk
    ? [setInterval(checkIfVisible, POLL_MS), setInterval(check, HIDDEN_POLL_MS)]
    : [setInterval(checkIfVisible, VIRTUAL_POLL_MS)];
  const watchers = new Map<string, vscode.Disposable>();
  const watchNewFolders = (): void => {
    for (const file of [trace.uri, ...trace.linked.values()]) {
      const folder = vscode.Uri.joinPath(file, '..');
      if (!watchers.has(folder.toString())) watchers.set(folder.toString(), watchFolder(folder, check));
    }
  };
  watchNewFolders();
  return vscode.Disposable.from(
    traces.onDidLink((linking) => linking === trace && watchNewFolders()),
    vscode.workspace.onDidSaveTextDocument(({ uri }) => trace.includes(uri) && check()),
    onDidChangeTabs(checkIfVisible),
    check,
    { dispose: () => polls.forEach(clearInterval) },
    { dispose: () => watchers.forEach((watcher) => void watcher.dispose()) },
  );
}

/** Changes whenever the trace must be read again from documents, or from its files once more. */
function versionsOf(trace: TraceHandle): string {
  // The worker can look only at files on disk, so any other document counts even when it is saved.
  const main = trace.uri.scheme === 'file' ? undefined : documentOf(trace.uri);
  const unsaved = unsavedDocumentsOf([trace.uri, ...trace.linked.values()]);
  return [...new Set([...(main ? [main] : []), ...unsaved])].map(({ uri, version }) => `${uri.path} ${version}`).join();
}

function followEdits({ traces }: Services, trace: TraceHandle): vscode.Disposable {
  let readVersions = versionsOf(trace);
  const pause = setTimeout(() => {
    const isClosedForGood = !isStored(trace.uri) && !documentOf(trace.uri);
    if (isClosedForGood || readVersions === versionsOf(trace)) return;
    readVersions = versionsOf(trace);
    void trace.reload();
  }, TYPING_PAUSE_MS);
  return vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument(({ document }) => trace.includes(document.uri) && pause.refresh()),
    vscode.workspace.onDidCloseTextDocument(({ uri }) => trace.includes(uri) && pause.refresh()),
    traces.onDidLink((linking) => linking === trace && pause.refresh()),
    { dispose: () => clearTimeout(pause) },
  );
}

export function following(services: Services): vscode.Disposable[] {
  const { traces } = services;
  return [
    traces.forEach((trace) => followEdits(services, trace)),
    traces.forEach((trace) => (isStored(trace.uri) ? followFiles(services, trace) : vscode.Disposable.from())),
  ];
}
