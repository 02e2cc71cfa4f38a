// Keeps every open trace up to date with its file and with unsaved edits.
import * as vscode from 'vscode';
import { logFailure } from '../report';
import type { Services } from '../services';
import { onDidChangeTabs, traceKeyOf, visibleTabs } from '../tabs';
import { paced } from '../timing';
import { documentOf, isStored } from './input';
import type { Trace } from './trace';

/** Watchers miss events, on network drives above all, so a trace on screen is also polled. */
const POLL_MS = 400;
/** A virtual file system may answer over a network. */
const VIRTUAL_POLL_MS = 5000;
const REFRESH_REST_MS = 100;
const TYPING_PAUSE_MS = 250;

/** A virtual file can only be read whole, so it is read again only when its size or time has changed. */
function virtualRefresh(trace: Trace): () => Promise<void> {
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

function followFile(trace: Trace): vscode.Disposable {
  const onDisk = trace.uri.scheme === 'file';
  const refresh = onDisk ? () => trace.refresh() : virtualRefresh(trace);
  const check = paced(REFRESH_REST_MS, () => refresh().catch(logFailure));
  const checkIfVisible = (): void => {
    if (visibleTabs().some((tab) => traceKeyOf(tab) === trace.key)) check();
  };
  const poll = setInterval(checkIfVisible, onDisk ? POLL_MS : VIRTUAL_POLL_MS);
  // The folder, because a watcher on the file itself is lost when a checkpoint is renamed over it.
  const folder = new vscode.RelativePattern(vscode.Uri.joinPath(trace.uri, '..'), '*');
  const watcher = vscode.workspace.createFileSystemWatcher(folder);
  return vscode.Disposable.from(
    watcher,
    watcher.onDidChange(check),
    watcher.onDidCreate(check),
    watcher.onDidDelete(check),
    onDidChangeTabs(checkIfVisible),
    check,
    { dispose: () => clearInterval(poll) },
  );
}

function followEdits(trace: Trace): vscode.Disposable {
  let readVersion = documentOf(trace.uri)?.version;
  const pause = setTimeout(() => {
    const document = documentOf(trace.uri);
    const edited = document?.version !== readVersion;
    readVersion = document?.version;
    const unsaved = document && (document.isDirty || !isStored(trace.uri));
    const backToFile = !unsaved && trace.isSnapshot && trace.uri.scheme === 'file';
    const backToVirtual = !unsaved && edited && trace.uri.scheme !== 'file' && isStored(trace.uri);
    if ((unsaved && edited) || backToFile || backToVirtual) void trace.reload();
  }, TYPING_PAUSE_MS);
  const onDocument = (document: vscode.TextDocument): void => {
    if (document.uri.toString() === trace.key) pause.refresh();
  };
  return vscode.Disposable.from(
    vscode.workspace.onDidChangeTextDocument((event) => onDocument(event.document)),
    vscode.workspace.onDidCloseTextDocument(onDocument),
    { dispose: () => clearTimeout(pause) },
  );
}

export function following({ traces }: Services): vscode.Disposable[] {
  return [
    traces.forEach(followEdits),
    traces.forEach((trace) => (isStored(trace.uri) ? followFile(trace) : vscode.Disposable.from())),
  ];
}
