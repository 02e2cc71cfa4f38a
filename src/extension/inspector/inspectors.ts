import type * as vscode from 'vscode';
import type { SelectionTarget } from '../navigation/selection';
import type { TraceHandle } from '../traces/trace-handle';
import type { InspectorPanel } from './panel';

/** The open inspectors. Of two on one trace only the one used last follows the selection, so each can keep its place. */
export class Inspectors {
  /** In order of use. */
  private readonly open = new Set<InspectorPanel>();
  /** What to show in an inspector that VS Code has opened but not handed over yet. */
  private readonly waiting = new WeakMap<TraceHandle, { target: SelectionTarget; focus: boolean }>();

  /** Adds an inspector, or marks it as the one used last. */
  touch(inspector: InspectorPanel): void {
    this.open.delete(inspector);
    this.open.add(inspector);
    const waiting = this.waiting.get(inspector.trace);
    this.waiting.delete(inspector.trace);
    if (waiting) inspector.reveal(waiting.target, waiting.focus);
  }

  remove(inspector: InspectorPanel): void {
    this.open.delete(inspector);
  }

  latest(uri: vscode.Uri): InspectorPanel | undefined {
    const ofTrace = [...this.open].filter((inspector) => inspector.trace.key === uri.toString());
    return ofTrace.findLast((inspector) => inspector.panel.visible) ?? ofTrace.at(-1);
  }

  reveal(trace: TraceHandle, target: SelectionTarget, focus: boolean): void {
    const inspector = this.latest(trace.uri);
    if (inspector) inspector.reveal(target, focus);
    else this.waiting.set(trace, { target, focus });
  }
}
