import * as vscode from 'vscode';
import { command, setContext } from '../contributions';
import type { Services } from '../services';
import { paced } from '../timing';
import { pickFile } from './pick';

const FORMAT_REST_MS = 1000;

async function judgeCase({ active }: Services, argument: unknown): Promise<void> {
  const trace = active.require();
  if ((await trace.query('header', {})).summary.format !== 'conformance-case') {
    throw new Error(`${trace.name} is not a conformance case, so there is no script to check against a run.`);
  }
  const run = argument instanceof vscode.Uri ? argument : await pickFile('Pick the Recorded Run', trace.uri);
  if (!run) return;
  if (run.scheme !== 'file') throw new Error('The recorded run must be a file on disk.');
  await trace.reload({ against: run.fsPath });
  const { failure } = trace.state;
  if (failure === null) return void (await vscode.commands.executeCommand('agentTrace.invariants.focus'));
  // If the picked run can't be read, the case is shown again without it.
  await trace.reload({ against: undefined });
  throw new Error(`${trace.name}: ${failure}`);
}

export function checkAgainst(services: Services): vscode.Disposable[] {
  const { active } = services;
  const publishFormat = paced(FORMAT_REST_MS, async () => {
    const header = await active.trace?.query('header', {}).catch(() => undefined);
    setContext('format', header?.summary.format);
  });
  return [publishFormat, active.onDidChange(publishFormat), command('checkAgainst', (run) => judgeCase(services, run))];
}
