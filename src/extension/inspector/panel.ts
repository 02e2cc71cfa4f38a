import type * as vscode from 'vscode';
import { INSPECTOR_SCHEMAS, type InspectorHost, type InspectorPage } from '../../protocol/inspector';
import type { Channel, Methods, Peer } from '../../protocol/rpc';
import type { SelectionTarget } from '../navigation/selection';
import { connectPage } from '../page-connection';
import { logFailure } from '../report';
import type { TraceHandle } from '../traces/trace-handle';

/** The host's end of the conversation with one inspector page. */
export class InspectorPanel {
  private readonly page: Peer<InspectorPage, InspectorHost>;
  private isReady = false;
  /** Sends what waits for the page to be ready and on screen. */
  private sendHeld: (() => void) | undefined;

  constructor(
    readonly panel: vscode.WebviewPanel,
    readonly trace: TraceHandle,
    channel: Channel,
    listener: Pick<Methods<InspectorHost>, 'ready' | 'select' | 'act' | 'keepOpen'>,
  ) {
    const methods: Methods<InspectorHost> = {
      ...listener,
      query: (query, { signal }) => trace.call('query', query, signal),
      ready: (saved, call) => {
        // Any query that still runs was asked before the page loaded again.
        this.page.abortIncoming();
        this.isReady = true;
        this.update();
        return listener.ready(saved, call);
      },
    };
    this.page = connectPage<InspectorPage, InspectorHost>(channel, INSPECTOR_SCHEMAS, methods, logFailure);
  }

  /** Brings the page up to date. A hidden one is left alone, and catches up when it is shown. */
  update(): void {
    if (!this.isReady || !this.panel.visible) return;
    this.page.notify('state', { state: this.trace.state, fileName: this.trace.name });
    this.sendHeld?.();
    this.sendHeld = undefined;
  }

  reveal({ id, findingKey }: SelectionTarget, focus: boolean): void {
    this.sendHeld = () => this.page.notify('reveal', { id, findingKey, focus });
    this.update();
  }

  openSearch(): void {
    this.sendHeld = () => this.page.notify('search', null);
    this.update();
  }

  dispose(): void {
    this.isReady = false;
    this.page.close();
  }
}
