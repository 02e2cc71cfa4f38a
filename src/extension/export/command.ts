import * as vscode from 'vscode';
import { type Destination, destinationOf, discardDraft } from '../../core/export/destination';
import { type ExportOutcome, outcomeText } from '../../core/export/outcome';
import { signalOf } from '../cancellation';
import { command } from '../contributions';
import { asNotification } from '../display/escape';
import { showFailure } from '../report';
import type { Services } from '../services';
import { nameOf } from '../traces/uris';
import type { ExportRequest } from '../worker/exporting';
import { askChoices, type Choices } from './questions';
import { runExport } from './run';
import { showPage } from './show-page';

function withProgress({ workerScript }: Services, name: string, request: ExportRequest): Thenable<ExportOutcome> {
  const title = asNotification(`Exporting ${name}`);
  const location = vscode.ProgressLocation.Notification;
  return vscode.window.withProgress({ location, title, cancellable: true }, (progress, token) => {
    let shown = 0;
    return runExport(workerScript, request, signalOf(token), (share) => {
      progress.report({ increment: 100 * (share - shown), message: `${Math.floor(100 * share)}%` });
      shown = share;
    });
  });
}

async function announce({ target, form }: Choices, outcome: ExportOutcome): Promise<void> {
  const advice = outcome.masked ? 'Look it over before you share it.' : '';
  const message = asNotification(`Exported ${nameOf(target)}. ${outcomeText(outcome)} ${advice}`);
  // A browser on this side can't reach a file on a remote machine.
  const action = form === 'html' && vscode.env.remoteName === undefined ? 'Open in Browser' : 'Open';
  const show = outcome.exposedKeys > 0 ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
  const chosen = await show(message, action, 'Copy Path');
  if (chosen === 'Open in Browser') await vscode.env.openExternal(target);
  else if (chosen === 'Open' && form === 'html') await showPage(target);
  else if (chosen === 'Open') await vscode.commands.executeCommand('vscode.open', target);
  else if (chosen) await vscode.env.clipboard.writeText(target.fsPath);
}

async function exportTrace(services: Services, uri: unknown, unfinished: Set<Destination>): Promise<void> {
  const trace = services.active.requireFor(uri);
  const { traceId } = (await trace.query('header', {})).summary;
  const choices = await askChoices(trace);
  if (!choices) return;
  const { form, redact, target } = choices;
  if (target.scheme !== 'file') throw new Error('An export can be saved only to a folder on disk.');
  // A remote window's dialog offers to create a missing folder, and then leaves that to the caller.
  await vscode.workspace.fs.createDirectory(vscode.Uri.joinPath(target, '..'));
  const destination = { ...destinationOf(target.fsPath), name: nameOf(target) };
  const { input, options } = await trace.reading();
  const request = { input, options: { ...options, traceId: traceId ?? undefined, form, redact }, destination };
  unfinished.add(destination);
  try {
    announce(choices, await withProgress(services, trace.name, request)).catch(showFailure);
  } finally {
    unfinished.delete(destination);
  }
}

export function exportCommand(services: Services): vscode.Disposable[] {
  const unfinished = new Set<Destination>();
  return [
    command('export', (uri) => exportTrace(services, uri, unfinished)),
    // The window may close in the middle of an export.
    { dispose: () => unfinished.forEach(discardDraft) },
  ];
}
