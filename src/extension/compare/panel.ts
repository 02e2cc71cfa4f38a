import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { Both, ComparedRun, Side } from '../../core';
import { dotted } from '../../core/display/text';
import { COMPARISON_SCHEMAS, type ComparisonHost, type NamedComparison } from '../../protocol/comparison';
import type { Methods } from '../../protocol/rpc';
import { asLabel } from '../display/escape';
import { messageOf } from '../../protocol/errors';
import { loadPage } from '../inspector/page';
import { openInspector } from '../navigation/open-editor';
import { reveal } from '../navigation/reveal';
import { connectPage } from '../page-connection';
import type { Services } from '../services';
import { inputOf } from '../traces/input';
import { optionsOf } from '../traces/options';
import { nameOf } from '../traces/uris';
import { WorkerClient } from '../worker/client';
import { runNames } from './run-names';
import { showWholeTexts } from './whole-texts';

const HANDOVER_MS = 5000;
const POLL_MS = 25;

export interface RunAddress {
  uri: vscode.Uri;
  /** One of the runs of a file that holds several. */
  traceId?: string;
}

/** One comparison's tab. Both runs are held by a worker of its own, which ends with the tab. */
export class ComparisonPanel {
  private worker: WorkerClient | undefined;

  private readonly methods: Methods<ComparisonHost> = {
    compare: ({ swap }, { signal }) => this.compare(swap, signal),
    rows: (page, call) => this.running().call('comparedRows', page, call),
    pair: ({ row }, call) => this.running().call('comparedPair', row, call),
    reveal: ({ side, row }) => this.reveal(side, row),
    openDiff: async (field) => {
      const texts = await this.running().call('comparedTexts', field);
      if (texts) await showWholeTexts(`${texts.label}: ${this.panel.title}`, texts);
    },
  };

  constructor(
    private readonly services: Services,
    private readonly panel: vscode.WebviewPanel,
    private runs: Both<RunAddress>,
  ) {
    panel.title = this.title();
    const channel = loadPage(panel, services.context.extensionUri, 'comparison');
    const page = connectPage<object, ComparisonHost>(channel, COMPARISON_SCHEMAS, this.methods);
    panel.onDidDispose(() => {
      page.close();
      this.worker?.dispose();
    });
  }

  private names(): Both<string> {
    const { a, b } = this.runs;
    const files = runNames({ a: a.uri.path, b: b.uri.path });
    // The id comes first, as it may be all that differs, and a long name loses its end.
    const nameOfRun = (side: Side): string => dotted(this.runs[side].traceId, files[side]);
    return { a: nameOfRun('a'), b: nameOfRun('b') };
  }

  private title(): string {
    const { a, b } = this.names();
    return `${asLabel(a, 40)} ↔ ${asLabel(b, 40)}`;
  }

  private running(): WorkerClient {
    if (!this.worker) throw new Error('The runs have not been compared yet.');
    return this.worker;
  }

  private async compare(swap: boolean, signal: AbortSignal): Promise<NamedComparison> {
    if (swap) this.runs = { a: this.runs.b, b: this.runs.a };
    this.panel.title = this.title();
    // A new thread also ends a comparison that is still being made.
    this.worker?.dispose();
    const worker = (this.worker = new WorkerClient(this.services.workerScript));
    signal.addEventListener('abort', () => worker.dispose());
    const overview = await worker.call('compare', { a: await this.runOf('a'), b: await this.runOf('b') });
    const pathOf = (uri: vscode.Uri): string => vscode.workspace.asRelativePath(uri);
    const { a, b } = this.runs;
    return {
      ...overview,
      names: this.names(),
      paths: { a: pathOf(a.uri), b: pathOf(b.uri) },
      uris: { a: a.uri.toString(), b: b.uri.toString(), traceIds: { a: a.traceId, b: b.traceId } },
    };
  }

  private async runOf(side: Side): Promise<ComparedRun> {
    const { uri, traceId } = this.runs[side];
    try {
      return { input: await inputOf(uri), options: { ...optionsOf(uri), traceId } };
    } catch (error) {
      throw new Error(`Run ${side.toUpperCase()} (${nameOf(uri)}): ${messageOf(error)}`, { cause: error });
    }
  }

  private async reveal(side: Side, row: number | null): Promise<void> {
    const { services } = this;
    const { uri, traceId } = this.runs[side];
    const call = row === null ? null : await this.running().call('comparedCall', { row, side });
    // Beside the comparison, so that the row stays in view.
    const viewColumn = services.inspectors.latest(uri)?.panel.viewColumn;
    const own = this.panel.viewColumn ?? vscode.ViewColumn.One;
    // `Beside` counts from the active group, which may not be this one yet: a click in a page is noticed late.
    await openInspector(services, uri, {
      viewColumn: viewColumn === undefined || viewColumn === own ? own + 1 : viewColumn,
    });
    if (traceId !== undefined) await services.traces.using(uri, (trace) => trace.pick(traceId));
    if (!call) return;
    // VS Code hands a new inspector over a moment later. Until then, `reveal` would pick one behind the comparison.
    for (
      let waited = 0;
      waited < HANDOVER_MS && services.inspectors.latest(uri)?.panel.visible === false;
      waited += POLL_MS
    ) {
      await sleep(POLL_MS);
    }
    await services.traces.using(uri, async (trace) => {
      await trace.loaded();
      // The inspector follows the file, so its ids can have moved since the comparison; places have not.
      const { path, line, column } = call.location;
      const found = (await trace.query('locate', { id: call.id }).catch(() => null))?.location;
      const isSame = found?.path === path && found.line === line && found.column === column;
      const id = isSame ? call.id : (await trace.query('eventAt', { path, line, column }))?.id;
      if (id === undefined) throw new Error(`This call is no longer in ${trace.name}. Compare again.`);
      await reveal(services, trace, { id }, { in: 'inspector' });
    });
  }
}
