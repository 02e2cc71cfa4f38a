import { rm } from 'node:fs/promises';
import * as vscode from 'vscode';
import * as z from 'zod';
import { type RunsSource, runsSource } from '../../protocol/runs';
import { filesAmong, ProjectNode } from '../catalog/nodes';
import { pickFolder } from '../commands/pick';
import { command } from '../contributions';
import { inform } from '../report';
import type { Services } from '../services';
import { activeTab, textUriOf } from '../tabs';
import { cacheFolder, RunsPanel } from './panel';

const VIEW_TYPE = 'agentTrace.runs';

/** The open pages, by what they were opened on. */
const panels = new Map<string, vscode.WebviewPanel>();

function attach(services: Services, panel: vscode.WebviewPanel, source: RunsSource, changed = ''): void {
  const key = JSON.stringify([source, changed]);
  panels.set(key, panel);
  panel.onDidDispose(() => panels.get(key) === panel && panels.delete(key));
  new RunsPanel(services, panel, source, changed);
}

function show(services: Services, source: RunsSource, changed = ''): void {
  const open = panels.get(JSON.stringify([source, changed]));
  if (open) return open.reveal();
  // People go back and forth between the table and its runs.
  const options = { retainContextWhenHidden: true };
  attach(
    services,
    vscode.window.createWebviewPanel(VIEW_TYPE, 'Runs', vscode.ViewColumn.Active, options),
    source,
    changed,
  );
}

export function showRunsIn(services: Services, uris: vscode.Uri[]): void {
  if (uris.some(({ scheme }) => scheme !== 'file'))
    throw new Error('Only runs that are saved on disk can be shown as a table.');
  show(services, { paths: uris.map(({ fsPath }) => fsPath) });
}

export function runsCommands(services: Services): vscode.Disposable[] {
  /** A menu passes the item that was clicked and then the whole selection. */
  async function showRuns(clicked: unknown, selection: unknown): Promise<void> {
    const items: unknown[] =
      Array.isArray(selection) && selection.length > 0
        ? selection
        : [clicked ?? (await pickFolder('Show Runs in Folder'))];
    const uris = filesAmong(items);
    if (uris.length > 0) showRunsIn(services, uris);
  }

  function findRunsThatChanged(clicked: unknown): void {
    const file = clicked instanceof vscode.Uri ? clicked : textUriOf(activeTab());
    if (file?.scheme !== 'file') throw new Error('Open or select a file on disk first.');
    show(services, { project: null }, file.fsPath);
  }

  async function clearCache(): Promise<void> {
    await rm(cacheFolder(services), { recursive: true, force: true });
    inform('The cache of runs is cleared.');
  }

  function deserializeWebviewPanel(panel: vscode.WebviewPanel, state: unknown): Promise<void> {
    const saved = z.object({ source: runsSource }).safeParse(state).data;
    if (saved) attach(services, panel, saved.source);
    else panel.dispose();
    return Promise.resolve();
  }

  return [
    vscode.window.registerWebviewPanelSerializer(VIEW_TYPE, { deserializeWebviewPanel }),
    command('showRuns', showRuns),
    command('showSelectedRuns', showRuns),
    command('traces.showRuns', (node) =>
      show(services, { project: node instanceof ProjectNode ? node.project.key : null }),
    ),
    command('findRunsThatChanged', findRunsThatChanged),
    command('clearRunsCache', clearCache),
  ];
}
