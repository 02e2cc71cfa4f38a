import * as vscode from 'vscode';
import type { OnDemandWorker } from '../worker/on-demand';
import { asNotification } from '../display/escape';
import { TraceHandle } from './trace-handle';

/** A tab that is replaced by another view of the same trace should not cost a second read. */
const LINGER_MS = 1000;

export interface Lease extends vscode.Disposable {
  readonly trace: TraceHandle;
}

interface Entry {
  trace: TraceHandle;
  leases: number;
  closing?: NodeJS.Timeout;
}

async function offerReload(trace: TraceHandle, reason: string): Promise<void> {
  if (await vscode.window.showErrorMessage(asNotification(`${trace.name}: ${reason}`), 'Reload')) await trace.reload();
}

/** The open traces. All views of a file share one, which is freed with the last of them. */
export class OpenTraces {
  private readonly entries = new Map<string, Entry>();
  private readonly opened = new vscode.EventEmitter<TraceHandle>();
  private readonly changed = new vscode.EventEmitter<TraceHandle>();
  private readonly linked = new vscode.EventEmitter<TraceHandle>();
  private readonly closed = new vscode.EventEmitter<TraceHandle>();
  readonly onDidOpen = this.opened.event;
  readonly onDidChange = this.changed.event;
  /** More linked files of the trace are known. */
  readonly onDidLink = this.linked.event;
  readonly onDidClose = this.closed.event;

  constructor(private readonly workers: OnDemandWorker) {}

  all(): TraceHandle[] {
    return [...this.entries.values()].map((entry) => entry.trace);
  }

  get(uri: vscode.Uri | string): TraceHandle | undefined {
    return this.entries.get(uri.toString())?.trace;
  }

  acquire(uri: vscode.Uri): Lease {
    const entry = this.entries.get(uri.toString()) ?? this.open(uri);
    clearTimeout(entry.closing);
    entry.leases++;
    const release = new vscode.Disposable(() => {
      if (--entry.leases === 0) entry.closing = setTimeout(() => this.close(entry), LINGER_MS);
    });
    return { trace: entry.trace, dispose: () => void release.dispose() };
  }

  /** Keeps a trace open for as long as `work` takes. */
  async using<T>(uri: vscode.Uri, work: (trace: TraceHandle) => Promise<T>): Promise<T> {
    const lease = this.acquire(uri);
    try {
      return await work(lease.trace);
    } finally {
      lease.dispose();
    }
  }

  /** Runs `start` for every trace that opens, and disposes its result when the trace closes. */
  forEach(start: (trace: TraceHandle) => vscode.Disposable): vscode.Disposable {
    const running = new Map(this.all().map((trace) => [trace, start(trace)]));
    return vscode.Disposable.from(
      this.onDidOpen((trace) => running.set(trace, start(trace))),
      this.onDidClose((trace) => {
        running.get(trace)?.dispose();
        running.delete(trace);
      }),
      { dispose: () => running.forEach((each) => void each.dispose()) },
    );
  }

  dispose(): void {
    for (const entry of this.entries.values()) this.close(entry);
  }

  private open(uri: vscode.Uri): Entry {
    const trace = new TraceHandle(uri, this.workers, {
      onChange: (changed) => this.changed.fire(changed),
      onLinked: (changed) => this.linked.fire(changed),
      onDeath: (dead, reason) => void offerReload(dead, reason),
    });
    const entry = { trace, leases: 0 };
    this.entries.set(trace.key, entry);
    this.opened.fire(trace);
    return entry;
  }

  private close({ trace, closing }: Entry): void {
    clearTimeout(closing);
    this.entries.delete(trace.key);
    trace.dispose();
    this.closed.fire(trace);
  }
}
