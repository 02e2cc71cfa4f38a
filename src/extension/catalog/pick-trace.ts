import * as vscode from 'vscode';
import { pickFile } from '../commands/pick';
import { asLabel } from '../display/escape';
import { logFailure } from '../report';
import type { Services } from '../services';
import { descriptionOf, iconNameOf, titleOf } from './labels';
import { currentScope } from './scope';

const OFFERED_TRACES = 100;

interface Choice extends vscode.QuickPickItem {
  uri?: vscode.Uri;
}

async function choices({ sharedWorker }: Services, except: vscode.Uri | undefined): Promise<Choice[]> {
  const traces = await sharedWorker
    .call('latestTraces', { scope: currentScope(), limit: OFFERED_TRACES })
    .catch(logFailure);
  const found = (traces ?? [])
    .map((trace) => ({
      uri: vscode.Uri.file(trace.path),
      label: `$(${iconNameOf(trace)}) ${titleOf(trace, 60)}`,
      description: descriptionOf(trace, false),
      detail: asLabel(vscode.workspace.asRelativePath(trace.path), 400),
    }))
    .filter(({ uri }) => uri.toString() !== except?.toString());
  return [...found, { label: '$(folder-opened) Browse…', alwaysShow: true }];
}

/** One of the latest traces other than `except`, or any file. */
export async function pickTrace(
  services: Services,
  title: string,
  except?: vscode.Uri,
): Promise<vscode.Uri | undefined> {
  const choice = await vscode.window.showQuickPick(choices(services, except), {
    title: asLabel(title),
    placeHolder: 'Search by prompt, model or path',
    matchOnDescription: true,
    matchOnDetail: true,
  });
  return choice && (choice.uri ?? pickFile(title, except));
}
