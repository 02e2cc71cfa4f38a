import * as vscode from 'vscode';
import { asLabel } from '../display/escape';
import { paced } from '../timing';
import type { ActiveTrace } from '../traces/active-trace';
import type { TraceHandle } from '../traces/trace-handle';

/** A growing trace changes many times a second; a tree that redraws as often can't be used. */
const REDRAW_REST_MS = 400;

/** A tree view that shows the active trace. With none, package.json's welcome text shows. */
export abstract class TraceView<Node> implements vscode.TreeDataProvider<Node> {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  protected readonly view: vscode.TreeView<Node>;
  private readonly subscriptions: vscode.Disposable;

  constructor(
    viewId: string,
    protected readonly active: ActiveTrace,
  ) {
    this.view = vscode.window.createTreeView(viewId, { treeDataProvider: this, showCollapseAll: true });
    const redrawSoon = paced(REDRAW_REST_MS, () => this.redraw());
    let shown = active.trace;
    this.subscriptions = vscode.Disposable.from(
      this.view,
      redrawSoon,
      active.onDidChange(() => {
        if (shown === active.trace) redrawSoon();
        else this.redraw();
        shown = active.trace;
      }),
    );
  }

  abstract getTreeItem(node: Node): vscode.TreeItem;
  protected abstract rootsOf(trace: TraceHandle): Promise<Node[]>;
  protected abstract childrenOf(node: Node): Promise<Node[]> | Node[];
  /** The message for a trace that was read without failure and has no rows. */
  protected abstract emptyMessage(): string;

  async getChildren(node?: Node): Promise<Node[]> {
    // A query fails when the trace was closed or read again meanwhile, and then a redraw is on its way.
    if (node) return Promise.resolve(this.childrenOf(node)).catch(() => []);
    const { trace } = this.active;
    const roots = trace ? await this.rootsOf(trace).catch(() => []) : [];
    if (trace === this.active.trace) {
      this.view.description = trace && asLabel(trace.name);
      this.view.message = trace && this.messageFor(trace, roots);
    }
    return roots;
  }

  dispose(): void {
    this.subscriptions.dispose();
  }

  protected redraw(): void {
    this.changed.fire(undefined);
  }

  private messageFor({ state }: TraceHandle, roots: Node[]): string | undefined {
    if (state.failure !== null) return asLabel(state.failure, 300);
    if (roots.length > 0) return undefined;
    return state.loading ? 'Reading the trace…' : this.emptyMessage();
  }
}
