import { basename, join } from 'node:path';
import * as vscode from 'vscode';
import { plural } from '../../core/display/units';
import { stampOf } from '../../core/source/disk';
import type { Methods } from '../../protocol/rpc';
import {
  type About,
  RUNS_SCHEMAS,
  type RunsHost,
  type RunsPage,
  type RunsSource,
  type RunTarget,
} from '../../protocol/runs';
import { currentScope, setAgentFolders } from '../catalog/scope';
import { showComparison } from '../compare/compare';
import type { RunAddress } from '../compare/panel';
import { asLabel } from '../display/escape';
import { loadPage } from '../inspector/page';
import { PRICES_SETTING } from '../names';
import { openInspector, openText } from '../navigation/open-editor';
import { selectInInspector } from '../navigation/reveal';
import { connectPage } from '../page-connection';
import type { Services } from '../services';
import { optionsOf } from '../traces/options';
import { WorkerClient } from '../worker/client';
import type { RunsOrder } from '../worker/runs/reading';
import { passedOn } from './queries';

export function cacheFolder({ context }: Services): string {
  return join(context.globalStorageUri.fsPath, 'runs');
}

function titleOf(source: RunsSource): string {
  if ('paths' in source) {
    const [first = '', ...others] = source.paths;
    return `Runs in ${others.length > 0 ? plural(source.paths.length, 'selected item') : basename(first)}`;
  }
  if (source.project !== null) return source.project ? `Runs in ${basename(source.project)}` : 'Other sessions';
  return currentScope().machine ? 'All runs' : 'Runs in this workspace';
}

/** One Runs page's tab. Its rows are held by a worker of its own, which ends with the tab. */
export class RunsPanel {
  private worker: WorkerClient | undefined;

  private readonly methods: Methods<RunsHost> = {
    ...passedOn(() => this.running()),
    about: () => this.about(),
    read: (question, call) => this.running().call('readRuns', this.orderFor(question), call),
    open: ({ isBeside, ...target }) => this.open(target, isBeside),
    openSkipped: async ({ index }) => {
      const path = await this.running().call('skippedPath', index);
      if (path !== undefined) await openText(this.services, vscode.Uri.file(path));
    },
    compare: async ({ a, b }) =>
      showComparison(this.services, { a: await this.addressOf(a), b: await this.addressOf(b) }),
    addAgentFolders: () => setAgentFolders(true),
  };

  constructor(
    private readonly services: Services,
    private readonly panel: vscode.WebviewPanel,
    private readonly source: RunsSource,
    private readonly changed = '',
  ) {
    const channel = loadPage(panel, services.context.extensionUri, 'runs');
    const page = connectPage<RunsPage, RunsHost>(channel, RUNS_SCHEMAS, this.methods);
    const watch = vscode.workspace.onDidChangeConfiguration((change) => {
      if (change.affectsConfiguration(PRICES_SETTING)) page.notify('readAgain', null);
    });
    panel.onDidDispose(() => {
      watch.dispose();
      page.close();
      this.worker?.dispose();
    });
  }

  /** A worker that has died is replaced, so that the page can read again. */
  private running(): WorkerClient {
    if (!this.worker?.isOpen) this.worker = new WorkerClient(this.services.workerScript);
    return this.worker;
  }

  private about(): About {
    const { source, changed } = this;
    const title = titleOf(source);
    this.panel.title = asLabel(title, 60);
    return { source, title, changed, offersAgentFolders: 'project' in source && !currentScope().machine };
  }

  private orderFor(question: { ran: string; text: string }): RunsOrder {
    const { source, services } = this;
    const near = 'paths' in source ? source.paths[0] : (source.project ?? this.changed);
    return {
      from: 'paths' in source ? source : { scope: currentScope(), project: source.project },
      settings: { ...optionsOf(vscode.Uri.file(near ?? '')), ...question },
      threadScript: services.workerScript,
      cache: {
        folder: cacheFolder(services),
        // All that Traces lists is another list in each workspace.
        source: [source, 'project' in source && currentScope().folders],
        build: stampOf(services.workerScript) ?? '',
      },
    };
  }

  private async addressOf(id: string): Promise<RunAddress> {
    const { path, traceId } = await this.running().call('placeOfRun', { id, at: 'start' });
    return { uri: vscode.Uri.file(path), traceId };
  }

  private async open(target: RunTarget, isBeside: boolean): Promise<void> {
    const { services } = this;
    const { path, traceId, spot } = await this.running().call('placeOfRun', target);
    const uri = vscode.Uri.file(path);
    // `Beside` counts from the active group, which may not be this one yet: a click in a page is noticed late.
    const own = this.panel.viewColumn ?? vscode.ViewColumn.One;
    const viewColumn = isBeside ? own + 1 : (services.inspectors.latest(uri)?.panel.viewColumn ?? own);
    await services.traces.using(uri, async (trace) => {
      const picked = trace.pick(traceId);
      // A preview, so that going through many runs leaves one tab.
      await openInspector(services, uri, { viewColumn, preview: true });
      await picked;
      if (!spot) return;
      const event = await trace.query('eventAt', { path: spot.path, line: spot.line, column: spot.column });
      if (!event) throw new Error(`That event is no longer in ${trace.name}. Read the runs again.`);
      selectInInspector(services, trace, { id: event.id }, true);
    });
  }
}
