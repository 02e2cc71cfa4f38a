// The rows that a folder check puts in Problems, kept true as their files change.
import * as vscode from 'vscode';
import type { FindingView } from '../../core';
import { CONFIG_NAME } from '../../core/config/discovery';
import { Cancelled, messageOf } from '../../protocol/errors';
import { logFailure } from '../report';
import type { Services } from '../services';
import { paced } from '../timing';
import { optionsOf } from '../traces/options';
import { exists } from '../traces/uris';
import type { CheckedFile, Unreadable } from '../worker/checks';
import { OnDemandWorker } from '../worker/on-demand';

/** A log that grows is read whole each time. */
const RECHECK_REST_MS = 1500;

export class CheckedRows {
  /** By the URI of each file that was read, which spells a drive in one way only: the trace that it belongs to. */
  private readonly traceOf = new Map<string, string>();
  private readonly stale = new Set<string>();
  private readonly worker: OnDemandWorker;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    private readonly services: Services,
    folder: vscode.Uri,
  ) {
    this.worker = new OnDemandWorker(services.workerScript);
    const recheck = paced(RECHECK_REST_MS, () => this.recheck().catch(logFailure));
    const onEvent = (uri: vscode.Uri): void => {
      this.markStale(uri);
      if (this.stale.size > 0) recheck();
    };
    const watchers = [new vscode.RelativePattern(folder, '**'), `**/${CONFIG_NAME}`].map((pattern) => {
      const watcher = vscode.workspace.createFileSystemWatcher(pattern);
      for (const listen of [watcher.onDidChange, watcher.onDidCreate, watcher.onDidDelete]) listen(onEvent);
      return watcher;
    });
    this.subscriptions = vscode.Disposable.from(recheck, this.worker, ...watchers);
  }

  /** Null for a file that can't be read. */
  async check(path: string, worker = this.worker): Promise<CheckedFile | null> {
    const uri = vscode.Uri.file(path);
    try {
      const result = await worker.call('checkFile', { path, options: optionsOf(uri) });
      this.services.problems.setChecked(uri, result.list);
      for (const read of result.paths) this.traceOf.set(vscode.Uri.file(read).toString(), path);
      return result;
    } catch (error) {
      if (error instanceof Cancelled) throw error;
      this.showUnreadable({ path, cause: messageOf(error) });
      return null;
    }
  }

  showUnreadable({ path, cause }: Unreadable): void {
    const uri = vscode.Uri.file(path);
    const finding: FindingView = {
      key: 'unreadable',
      rule: 'unreadable',
      severity: 'warning',
      message: `Not checked. ${cause}`,
      event: null,
      location: { path, line: 1, column: 1, endLine: 1, endColumn: 1 },
      related: [],
    };
    this.traceOf.set(uri.toString(), path);
    this.services.problems.setChecked(uri, { total: 1, findings: [finding] });
  }

  dispose(): void {
    this.stale.clear();
    this.subscriptions.dispose();
    this.services.problems.clearChecked();
  }

  /** A folder that is removed gets one event for all that it held. */
  private markStale(uri: vscode.Uri): void {
    const changed = uri.toString();
    const isConfig = changed.endsWith(`/${CONFIG_NAME}`);
    for (const [file, trace] of this.traceOf) {
      if (isConfig || file === changed || file.startsWith(`${changed}/`)) this.stale.add(trace);
    }
  }

  private async recheck(): Promise<void> {
    for (const path of [...this.stale]) {
      const uri = vscode.Uri.file(path);
      const isThere = await exists(uri);
      if (!this.stale.delete(path)) return;
      if (isThere) await this.check(path);
      else this.services.problems.clearChecked(uri);
    }
  }
}
