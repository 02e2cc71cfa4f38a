import * as vscode from 'vscode';
import type { EventId, FindingView, Location } from '../../core';
import type { Bookmark } from '../../core/analysis/bookmarks';
import type { SavedSelection } from '../../protocol/inspector';
import { findingByKey } from '../problems/findings';
import { logFailure } from '../report';
import type { OpenTraces } from '../traces/open-traces';
import type { TraceHandle } from '../traces/trace-handle';

export type Surface = 'inspector' | 'source';

/** An event, a finding on it, or a finding that belongs to no event. */
export interface SelectionTarget {
  id: EventId | null;
  findingKey?: string;
  /** The exact token, where it is narrower than the event. */
  location?: Location;
}

export interface SelectionChange {
  trace: TraceHandle;
  target: SelectionTarget;
  /** The surface that shows the target already. It ignores the change, so that nothing echoes. */
  shownIn: Surface;
}

interface Selected {
  target: SelectionTarget;
  /** The reading that the target belongs to. Null for a selection saved before a window reload. */
  generation: number | null;
  bookmark: Promise<Bookmark | null>;
}

export function targetOf(finding: FindingView): SelectionTarget {
  return { id: finding.event, findingKey: finding.key, location: finding.location };
}

async function bookmarkOf(trace: TraceHandle, id: EventId | null): Promise<Bookmark | null> {
  const bookmarks = id === null ? [] : await trace.query('bookmarks', { ids: [id] }).catch(() => []);
  return bookmarks[0] ?? null;
}

/** The one selection that all views of a trace share. It stays on its event when the trace is read again. */
export class Selection {
  private readonly selected = new WeakMap<TraceHandle, Selected>();
  private readonly changed = new vscode.EventEmitter<SelectionChange>();
  private readonly found = new vscode.EventEmitter<void>();
  readonly onDidChange = this.changed.event;
  /** The selection has been found in a new reading. The caret and the pages keep their own places. */
  readonly onDidFind = this.found.event;

  constructor(traces: OpenTraces) {
    traces.onDidChange((trace) => void this.findAgain(trace).catch(logFailure));
  }

  /** Nothing while the selection is being looked for in a new reading. */
  of(trace: TraceHandle): SelectionTarget | undefined {
    const selected = this.selected.get(trace);
    return selected?.generation === trace.state.generation ? selected.target : undefined;
  }

  /** For commands, which can wait for a new reading. */
  async settled(trace: TraceHandle): Promise<SelectionTarget | undefined> {
    if (this.selected.has(trace) && !this.of(trace)) await trace.loaded().then(() => this.findAgain(trace));
    return this.of(trace);
  }

  set(trace: TraceHandle, target: SelectionTarget, shownIn: Surface): void {
    this.selected.set(trace, { target, generation: trace.state.generation, bookmark: bookmarkOf(trace, target.id) });
    this.changed.fire({ trace, target, shownIn });
  }

  /** Takes up what a page had selected before the window was reloaded, unless something is selected already. */
  restore(trace: TraceHandle, { bookmark, findingKey }: SavedSelection): void {
    if (this.selected.has(trace)) return;
    const target = { id: null, findingKey: findingKey ?? undefined };
    this.selected.set(trace, { target, generation: null, bookmark: Promise.resolve(bookmark) });
    this.findAgain(trace).catch(logFailure);
  }

  private async findAgain(trace: TraceHandle): Promise<void> {
    const selected = this.selected.get(trace);
    const { generation, loading, failure } = trace.state;
    if (!selected || selected.generation === generation || loading || failure !== null) return;
    const old = await selected.bookmark;
    const [bookmark = null] = old ? await trace.query('findBookmarks', { bookmarks: [old] }) : [];
    const { findingKey } = selected.target;
    const finding = findingKey === undefined ? undefined : await findingByKey(trace, findingKey);
    if (this.selected.get(trace) !== selected || trace.state.generation !== generation) return;
    const id = bookmark?.id ?? null;
    const target = finding?.event === id ? targetOf(finding) : { id };
    this.selected.set(trace, { target, generation, bookmark: Promise.resolve(bookmark) });
    this.found.fire();
  }
}
