import path from 'node:path';
import * as vscode from 'vscode';
import { formatCount, plural } from '../../core/display/units';
import { problemsText } from '../../core/display/words';
import { command, setContext } from '../contributions';
import { asNotification } from '../display/escape';
import { Cancelled } from '../../protocol/errors';
import { CheckedRows } from '../problems/checked-rows';
import { ProblemTally } from '../problems/tally';
import { inform } from '../report';
import type { Services } from '../services';
import { nameOf } from '../traces/uris';
import { OnDemandWorker } from '../worker/on-demand';
import { pickFolder } from './pick';

type Progress = vscode.Progress<{ message: string; increment?: number }>;

/** One run through a folder. It has a worker of its own, which a cancellation ends in the middle of any file. */
class FolderCheck {
  private readonly worker: OnDemandWorker;
  private readonly tally = new ProblemTally();
  private checked = 0;
  private unreadable = 0;
  private stopped = false;
  private isDoubtful = false;

  constructor(
    services: Services,
    private readonly folder: vscode.Uri,
    private readonly rows: CheckedRows,
  ) {
    this.worker = new OnDemandWorker(services.workerScript);
  }

  get hasRows(): boolean {
    return this.unreadable > 0 || Object.values(this.tally.counts).some(Boolean);
  }

  /** Returns the outcome as a sentence. */
  async run(progress: Progress): Promise<string> {
    try {
      await this.checkAll(progress);
    } catch (error) {
      if (!(error instanceof Cancelled)) throw error;
    } finally {
      this.worker.dispose();
    }
    const [traces, place] = [plural(this.checked, 'trace'), nameOf(this.folder)];
    const unread = this.unreadable > 0 ? ` ${plural(this.unreadable, 'file')} could not be read.` : '';
    if (!this.stopped && this.checked === 0) return `No agent traces were found in ${place}.${unread}`;
    return `${this.stopped ? 'Stopped after' : 'Checked'} ${traces} in ${place}: ${problemsText(this.tally.counts, this.isDoubtful)}.${unread}`;
  }

  dispose(): void {
    this.stopped = true;
    this.worker.dispose();
  }

  private async checkAll(progress: Progress): Promise<void> {
    progress.report({ message: 'looking for traces…' });
    const { paths, unreadable } = await this.worker.call('findTraces', this.folder.fsPath);
    for (const file of unreadable) this.rows.showUnreadable(file);
    this.unreadable = unreadable.length;
    const done = new Set<string>();
    for (const [index, file] of paths.entries()) {
      if (this.stopped) return;
      const message = `${formatCount(index + 1)} of ${formatCount(paths.length)}, ${path.basename(file)}`;
      progress.report({ message: asNotification(message), increment: 100 / paths.length });
      if (!done.has(file)) for (const read of await this.check(file)) done.add(read);
    }
  }

  private async check(file: string): Promise<string[]> {
    const result = await this.rows.check(file, this.worker);
    if (result) {
      this.tally.add(result);
      this.checked++;
      this.isDoubtful ||= result.isDoubtful;
    } else this.unreadable++;
    return result?.paths ?? [];
  }
}

export function checkFolder(services: Services): vscode.Disposable[] {
  let latest: FolderCheck | undefined;
  let rows: CheckedRows | undefined;

  function clear(): void {
    latest?.dispose();
    rows?.dispose();
    setContext('hasFolderResults', false);
  }

  async function start(argument: unknown): Promise<void> {
    const folder = argument instanceof vscode.Uri ? argument : await pickFolder('Check Traces in Folder');
    if (!folder) return;
    if (folder.scheme !== 'file') throw new Error('Only a folder on disk can be checked. Open its traces one by one.');
    clear();
    setContext('hasFolderResults', true);
    const check = (latest = new FolderCheck(services, folder, (rows = new CheckedRows(services, folder))));
    const options = { location: vscode.ProgressLocation.Notification, title: 'Checking traces', cancellable: true };
    const outcome = await vscode.window.withProgress(options, (progress, token) => {
      token.onCancellationRequested(() => check.dispose());
      return check.run(progress);
    });
    if (check !== latest) return;
    inform(outcome);
    if (check.hasRows) await vscode.commands.executeCommand('workbench.panel.markers.view.focus');
  }

  return [command('checkFolder', start), command('clearFolderResults', clear), { dispose: clear }];
}
