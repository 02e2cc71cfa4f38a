import * as vscode from 'vscode';
import { CONFIG_NAME } from '../../core/config/discovery';
import { setContext } from '../contributions';
import { FINDING_VIEW } from '../names';
import type { Sources } from '../source/sources';
import { activeTab, customUriOf, onDidChangeTabs, textUriOf, visibleTabs } from '../tabs';
import type { OpenTraces } from './open-traces';
import type { TraceHandle } from './trace-handle';

/**
 * The trace that the trees and the commands are about: the active tab's, else one on screen in another group.
 * While only a config is on screen, it is the last one, whose invariants are being edited.
 */
export class ActiveTrace {
  trace: TraceHandle | undefined;
  private lastKey = '';
  private readonly changed = new vscode.EventEmitter<void>();
  /** Fires when another trace becomes active, and when the active one changes. */
  readonly onDidChange = this.changed.event;

  constructor(
    private readonly traces: OpenTraces,
    private readonly sources: Sources,
    subscriptions: vscode.Disposable[],
  ) {
    const update = (): void => this.update();
    subscriptions.push(
      onDidChangeTabs(update),
      traces.onDidOpen(update),
      traces.onDidClose(update),
      sources.onDidAttach(update),
      traces.onDidChange((trace) => trace === this.trace && this.changed.fire()),
    );
  }

  /** For commands that make no sense without one. */
  require(): TraceHandle {
    if (!this.trace) throw new Error('Open an agent trace first.');
    return this.trace;
  }

  /** For a command on a title button, which passes its editor's URI. That need not be the active editor. */
  requireFor(argument: unknown): TraceHandle {
    return (argument instanceof vscode.Uri && this.traces.get(argument)) || this.require();
  }

  private update(): void {
    // A click in Problems covers the inspector for an instant; the trees should not blink.
    if (customUriOf(activeTab(), FINDING_VIEW)) return;
    const [shown] = visibleTabs().flatMap((tab) => this.sources.traceOfTab(tab) ?? []);
    const showsConfig = visibleTabs().some((tab) => textUriOf(tab)?.path.endsWith(`/${CONFIG_NAME}`));
    const trace = shown ?? (showsConfig ? this.traces.get(this.lastKey) : undefined);
    this.lastKey = trace?.key ?? this.lastKey;
    if (trace === this.trace) return;
    this.trace = trace;
    setContext('hasTrace', trace !== undefined);
    this.changed.fire();
  }
}
