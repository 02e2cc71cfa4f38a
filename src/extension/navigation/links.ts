// Copy Link to Event, and what happens when a teammate follows one.
import { existsSync } from 'node:fs';
import path from 'node:path';
import * as vscode from 'vscode';
import type { EventId } from '../../core';
import { oneLine } from '../../core/display/text';
import { command } from '../contributions';
import { showFailure } from '../report';
import type { Feature, Services } from '../services';
import type { TraceHandle } from '../traces/trace-handle';
import { pathOf } from '../traces/uris';
import { inWorkspace } from '../workspace-paths';
import { addressIn, linkTo } from './event-link';
import { revealLine } from './reveal';

const STATUS_MS = 4000;

const slashed = (file: string): string => file.replaceAll(path.sep, '/');

export async function copyLink({ context }: Services, trace: TraceHandle, id: EventId): Promise<void> {
  if (trace.uri.scheme !== 'file') throw new Error('Only a trace that is saved in a file has links.');
  const [{ location }, { summary }] = await Promise.all([trace.query('locate', { id }), trace.query('header', {})]);
  const own = pathOf(trace.uri);
  const address = {
    path: slashed(vscode.workspace.asRelativePath(trace.uri, false)),
    in: location.path === own ? undefined : slashed(path.relative(path.dirname(own), location.path)),
    trace: summary.traceId ?? undefined,
    line: location.line,
    column: location.column,
  };
  await vscode.env.clipboard.writeText(linkTo(address, vscode.env.uriScheme, context.extension.id));
  const isShared = vscode.workspace.getWorkspaceFolder(trace.uri) !== undefined;
  const note = isShared ? '' : ' The trace is outside the workspace, so the link holds its whole path.';
  vscode.window.setStatusBarMessage(`Copied a link to the event.${note}`, STATUS_MS);
}

async function follow(services: Services, link: vscode.Uri): Promise<void> {
  const { line, column, trace: traceId, ...address } = addressIn(link.query);
  const file = inWorkspace(address.path);
  if (!file.isInside) {
    const question = 'This link leads to a file outside the workspace. Open it?';
    const detail = oneLine(file.path, 1000);
    if (!(await vscode.window.showWarningMessage(question, { modal: true, detail }, 'Open'))) return;
  }
  if (!existsSync(file.path)) throw new Error(`The link leads to ${address.path}, and there is no such file here.`);
  const linked = address.in && path.resolve(path.dirname(file.path), address.in);
  await revealLine(services, vscode.Uri.file(file.path), { path: linked, line, column }, traceId);
}

export const eventLinks: Feature = (services) => [
  vscode.window.registerUriHandler({ handleUri: (link) => follow(services, link).catch(showFailure) }),
  command('copyLink', async () => {
    const trace = services.active.require();
    const id = (await services.selection.settled(trace))?.id ?? null;
    if (id === null) throw new Error('Select an event first.');
    await copyLink(services, trace, id);
  }),
  // For a link that can't be clicked: in a browser, or from an editor with another scheme.
  command('openLink', async (given) => {
    const link =
      typeof given === 'string' ? given : await vscode.window.showInputBox({ prompt: 'Paste a link to an event' });
    if (link) await follow(services, vscode.Uri.parse(link.trim()));
  }),
];
