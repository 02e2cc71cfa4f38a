// Repair Trace…: look the changes over, save a copy, and learn how to resume from it.
import path from 'node:path';
import * as vscode from 'vscode';
import type { RepairReport } from '../../core';
import { spaced } from '../../core/display/text';
import { plural } from '../../core/display/units';
import { discardDraft } from '../../core/export/destination';
import { copyDestination, keepCopy } from '../../core/repair/destination';
import { CONVERTED, errorsLeft, GROWING, verdictOf } from '../../core/repair/report';
import type { ArgumentOf, ResultOf } from '../../protocol/rpc';
import { signalOf } from '../cancellation';
import { command } from '../contributions';
import { asNotification } from '../display/escape';
import { REPAIR_SCHEME } from '../names';
import { openInspector } from '../navigation/open-editor';
import { showFailure } from '../report';
import type { Services } from '../services';
import { keepInspector } from '../tabs';
import { inputOf } from '../traces/input';
import { optionsOf } from '../traces/options';
import { nameOf, pathOf } from '../traces/uris';
import { WorkerClient } from '../worker/client';
import type { Jobs } from '../worker/jobs';
import type { RepairRequest } from '../worker/repairing';
import { usualFolder } from '../workspace-paths';
import { type Review, Reviews } from './review';

const [SAVE, SAVE_AS] = ['Save Copy', 'Save As…'];

async function requestFor(uri: vscode.Uri): Promise<RepairRequest> {
  return { input: await inputOf(uri), options: optionsOf(uri) };
}

/** In a worker of its own, which a cancellation ends. */
async function work<N extends 'proposeRepair' | 'writeRepair'>(
  { workerScript }: Services,
  title: string,
  job: N,
  request: ArgumentOf<Jobs[N]>,
): Promise<ResultOf<Jobs[N]>> {
  const worker = new WorkerClient(workerScript);
  const options = { location: vscode.ProgressLocation.Notification, title: asNotification(title), cancellable: true };
  try {
    return await vscode.window.withProgress(options, (_, token) =>
      worker.call(job, request, { signal: signalOf(token) }),
    );
  } finally {
    worker.dispose();
    await worker.exited;
  }
}

function tell(isWarning: boolean, message: string, ...choices: string[]): Thenable<string | undefined> {
  const show = isWarning ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
  return show(asNotification(message), ...choices);
}

/** Which of the trace's other files a repair of their own would mend. */
function elsewhere({ left }: RepairReport): string | undefined {
  const file = left.find(({ isMendable }) => isMendable)?.path;
  return file ? `A sub-agent's log, ${path.basename(file)}, can be repaired from one of its findings.` : undefined;
}

async function announce(services: Services, copy: vscode.Uri, report: RepairReport): Promise<void> {
  const { advice, command: line } = report.resume ?? {};
  const hasErrors = errorsLeft(report) > 0;
  const message = spaced(
    `Saved ${nameOf(copy)}.`,
    hasErrors && verdictOf(report),
    report.isConverted && CONVERTED,
    advice,
    line,
  );
  await openInspector(services, copy);
  if ((await tell(hasErrors, message, line ? 'Copy Command' : 'Copy Path')) !== undefined)
    await vscode.env.clipboard.writeText(line ?? copy.fsPath);
}

async function save(services: Services, reviews: Reviews, asksWhere: boolean): Promise<void> {
  const review = reviews.current;
  if (!review) throw new Error('Run Repair Trace again to work out its changes.');
  const { uri, digest } = review;
  const isOnDisk = uri.scheme === 'file';
  const defaultUri = vscode.Uri.file(isOnDisk ? review.path : path.join(usualFolder(), path.basename(review.path)));
  const copy =
    asksWhere || !isOnDisk
      ? await vscode.window.showSaveDialog({ title: 'Save the repaired copy', defaultUri })
      : defaultUri;
  if (!copy) return;
  if (copy.scheme !== 'file') throw new Error('A repaired copy can be saved only to a folder on disk.');
  const destination = copyDestination(copy.fsPath, pathOf(uri));
  try {
    const request = { ...(await requestFor(uri)), digest, destination };
    const report = await work(services, `Writing ${nameOf(copy)}`, 'writeRepair', request);
    await keepCopy(destination, pathOf(uri));
    await reviews.close();
    announce(services, copy, report).catch(showFailure);
  } finally {
    discardDraft(destination);
  }
}

async function offer(services: Services, reviews: Reviews, review: Review, isGrowing: boolean): Promise<void> {
  const { report } = review;
  const summary = `${plural(report.changes.length, 'change')} will go into a copy; the original stays as it is.`;
  const message = spaced(isGrowing && GROWING, summary, verdictOf(report), elsewhere(report));
  const chosen = await tell(isGrowing || errorsLeft(report) > 0, message, SAVE, SAVE_AS);
  if (chosen === undefined) return;
  if (reviews.current !== review) throw new Error('That repair has been saved, or replaced by a later one.');
  await save(services, reviews, chosen === SAVE_AS);
}

/** `file` may be one of the trace's sub-agents' logs. */
async function repair(services: Services, reviews: Reviews, argument: unknown, file: unknown): Promise<void> {
  const trace = services.active.requireFor(argument);
  const uri = file instanceof vscode.Uri && trace.includes(file) ? file : trace.uri;
  const review = {
    uri,
    ...(await work(services, `Working out a repair of ${nameOf(uri)}`, 'proposeRepair', await requestFor(uri))),
  };
  const { report } = review;
  if (report.changes.length === 0)
    return void tell(errorsLeft(report) > 0, spaced(verdictOf(report), elsewhere(report)));
  await keepInspector(trace.uri);
  await reviews.show(review);
  offer(services, reviews, review, report.isGrowing || trace.state.growing).catch(showFailure);
}

export function repairCommands(services: Services): vscode.Disposable[] {
  const reviews = new Reviews();
  return [
    vscode.workspace.registerTextDocumentContentProvider(REPAIR_SCHEME, reviews),
    command('repair', (uri, file) => repair(services, reviews, uri, file)),
    command('saveRepair', () => save(services, reviews, false)),
  ];
}
