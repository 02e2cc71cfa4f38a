import * as vscode from 'vscode';
import type { EventId } from '../../core/model/values';
import type { Action, HostMessage } from '../../protocol/messages';
import { messageOf } from '../errors';
import { PRICES_SETTING } from '../names';
import type { Target } from '../navigation/selection';
import { logFailure } from '../report';
import type { Trace } from '../traces/trace';
import { webviewMessage } from './messages';

export interface InspectorListener {
  onSelect(id: EventId): void;
  onAction(action: Action): void;
}

/** The host's end of the conversation with one inspector page. */
export class Inspector {
  private ready = false;
  private held: HostMessage | undefined;
  private readonly queries = new Map<number, AbortController>();

  constructor(
    readonly panel: vscode.WebviewPanel,
    readonly trace: Trace,
    private readonly listener: InspectorListener,
  ) {}

  receive(raw: unknown): void {
    const { data: message, error } = webviewMessage.safeParse(raw);
    if (!message) return logFailure(`The inspector sent an invalid message: ${error.message}`);
    switch (message.type) {
      case 'ready':
        // A page that has loaded again numbers its requests from the start.
        this.cancelQueries();
        this.ready = true;
        return this.update();
      case 'query':
        return void this.answer(message.requestId, message.name, message.params);
      case 'cancel':
        return this.queries.get(message.requestId)?.abort();
      case 'select':
        return this.listener.onSelect(message.id);
      case 'action':
        return this.listener.onAction(message.action);
    }
  }

  /** Brings the page up to date. A hidden one is left alone, and catches up when it is shown. */
  update(): void {
    if (!this.ready || !this.panel.visible) return;
    const prices = vscode.workspace.getConfiguration().get<unknown>(PRICES_SETTING);
    this.post({ type: 'state', state: this.trace.state, fileName: this.trace.name, prices });
    if (this.held) this.post(this.held);
    this.held = undefined;
  }

  reveal({ id, findingKey }: Target, focus: boolean): void {
    this.held = { type: 'reveal', id, findingKey, focus };
    this.update();
  }

  openSearch(): void {
    this.held = { type: 'search' };
    this.update();
  }

  dispose(): void {
    this.ready = false;
    this.cancelQueries();
  }

  private async answer(requestId: number, name: string, params: unknown): Promise<void> {
    const controller = new AbortController();
    this.queries.set(requestId, controller);
    const reply = await this.trace.uncheckedQuery(name, params, controller.signal).then(
      (result): HostMessage => ({ type: 'reply', requestId, result }),
      (error: unknown): HostMessage => ({ type: 'error', requestId, message: messageOf(error) }),
    );
    if (this.queries.get(requestId) === controller) this.queries.delete(requestId);
    if (!controller.signal.aborted) this.post(reply);
  }

  private cancelQueries(): void {
    for (const controller of this.queries.values()) controller.abort();
  }

  private post(message: HostMessage): void {
    void this.panel.webview.postMessage(message);
  }
}
