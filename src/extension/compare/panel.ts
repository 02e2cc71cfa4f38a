import { setTimeout as sleep } from 'node:timers/promises';
import * as vscode from 'vscode';
import * as z from 'zod';
import type { Run } from '../../core/compare/open-comparison';
import type { Both, Side } from '../../core/compare/types';
import { count } from '../../core/views/params';
import type { NamedComparison, RequestName, RequestParams, RequestResult } from '../../protocol/comparison';
import type { HostMessage } from '../../protocol/messages';
import { asLabel } from '../display/escape';
import { messageOf } from '../errors';
import { webviewMessage } from '../inspector/messages';
import { loadPage } from '../inspector/page';
import { openInspector, reveal } from '../navigation/reveal';
import type { Services } from '../services';
import { inputOf, nameOf, optionsOf } from '../traces/input';
import { WorkerClient } from '../worker/client';
import { runNames } from './run-names';
import type { WholeTexts } from './whole-texts';

const MAX_PAGE_ROWS = 200;
const HANDOVER_MS = 5000;
const POLL_MS = 25;

// The page shows untrusted text, so nothing that it sends is taken on trust.
const PARAMS: { [N in RequestName]: z.ZodType<RequestParams<N>> } = {
  compare: z.object({ swap: z.boolean() }),
  rows: z.object({ offset: count, limit: count.max(MAX_PAGE_ROWS), differencesOnly: z.boolean() }),
  pair: z.object({ row: count }),
  reveal: z.object({ side: z.enum(['a', 'b']), row: count.nullable() }),
  openDiff: z.object({ row: count, part: z.enum(['arguments', 'result']), label: z.string() }),
};

function isRequestName(name: string): name is RequestName {
  return Object.hasOwn(PARAMS, name);
}

/** One comparison's tab. Both runs are held by a worker of its own, which ends with the tab. */
export class ComparisonPanel {
  private worker: WorkerClient | undefined;

  private readonly handlers: { [N in RequestName]: (params: RequestParams<N>) => Promise<RequestResult<N>> } = {
    compare: ({ swap }) => this.compare(swap),
    rows: (page) => this.running().run('comparedRows', page),
    pair: ({ row }) => this.running().run('comparedPair', row),
    reveal: ({ side, row }) => this.reveal(side, row).then(() => null),
    openDiff: async (field) => {
      const texts = await this.running().run('comparedTexts', field);
      if (texts) await this.wholeTexts.show(`${texts.label}: ${this.panel.title}`, texts);
      return null;
    },
  };

  constructor(
    private readonly services: Services,
    private readonly wholeTexts: WholeTexts,
    private readonly panel: vscode.WebviewPanel,
    private uris: Both<vscode.Uri>,
  ) {
    const { webview } = panel;
    panel.title = this.title();
    const listener = webview.onDidReceiveMessage((message) => void this.receive(message, webview));
    this.panel.onDidDispose(() => {
      listener.dispose();
      this.worker?.dispose();
    });
    loadPage(webview, services.context.extensionUri, 'comparison');
  }

  private async receive(raw: unknown, webview: vscode.Webview): Promise<void> {
    const message = webviewMessage.safeParse(raw).data;
    if (message?.type !== 'query') return;
    const { requestId, name, params } = message;
    let reply: HostMessage;
    try {
      if (!isRequestName(name)) throw new Error('The comparison was asked something that it does not know.');
      reply = { type: 'reply', requestId, result: await this.answer(name, params) };
    } catch (error) {
      reply = { type: 'error', requestId, message: messageOf(error) };
    }
    await webview.postMessage(reply);
  }

  private answer<N extends RequestName>(name: N, params: unknown): Promise<RequestResult<N>> {
    return this.handlers[name](PARAMS[name].parse(params));
  }

  private names(): Both<string> {
    return runNames({ a: this.uris.a.path, b: this.uris.b.path });
  }

  private title(): string {
    const { a, b } = this.names();
    return `${asLabel(a, 40)} ↔ ${asLabel(b, 40)}`;
  }

  private running(): WorkerClient {
    if (!this.worker) throw new Error('The runs have not been compared yet.');
    return this.worker;
  }

  private async compare(swap: boolean): Promise<NamedComparison> {
    if (swap) this.uris = { a: this.uris.b, b: this.uris.a };
    this.panel.title = this.title();
    // A new thread also ends a comparison that is still being made.
    this.worker?.dispose();
    const worker = (this.worker = new WorkerClient(this.services.workerScript));
    const overview = await worker.run('compare', { a: await this.runOf('a'), b: await this.runOf('b') });
    const pathOf = (uri: vscode.Uri): string => vscode.workspace.asRelativePath(uri);
    const { a, b } = this.uris;
    return {
      ...overview,
      names: this.names(),
      paths: { a: pathOf(a), b: pathOf(b) },
      uris: { a: a.toString(), b: b.toString() },
    };
  }

  private async runOf(side: Side): Promise<Run> {
    const uri = this.uris[side];
    try {
      return { input: await inputOf(uri), options: optionsOf(uri) };
    } catch (error) {
      throw new Error(`Run ${side.toUpperCase()} (${nameOf(uri)}): ${messageOf(error)}`, { cause: error });
    }
  }

  private async reveal(side: Side, row: number | null): Promise<void> {
    const { services } = this;
    const uri = this.uris[side];
    const call = row === null ? null : await this.running().run('comparedCall', { row, side });
    // Beside the comparison, so that the row stays in view.
    const viewColumn = services.inspectors.latest(uri)?.panel.viewColumn;
    const own = this.panel.viewColumn ?? vscode.ViewColumn.One;
    // `Beside` counts from the active group, which may not be this one yet: a click in a page is noticed late.
    await openInspector(services, uri, {
      viewColumn: viewColumn === undefined || viewColumn === own ? own + 1 : viewColumn,
    });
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
