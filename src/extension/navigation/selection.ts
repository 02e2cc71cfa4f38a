import * as vscode from 'vscode';
import type { EventId, Location } from '../../core';
import type { Trace } from '../traces/trace';

export type Surface = 'inspector' | 'source';

/** An event, a finding on it, or a finding that belongs to no event. */
export interface SelectionTarget {
  id: EventId | null;
  findingKey?: string;
  /** The exact token, where it is narrower than the event. */
  location?: Location;
}

export interface SelectionChange {
  trace: Trace;
  target: SelectionTarget;
  /** The surface that shows the target already. It ignores the change, so that nothing echoes. */
  shownIn: Surface;
}

/** The one selection that all views of a trace share. */
export class Selection {
  private readonly targets = new WeakMap<Trace, { target: SelectionTarget; generation: number }>();
  private readonly changed = new vscode.EventEmitter<SelectionChange>();
  readonly onDidChange = this.changed.event;

  of(trace: Trace): SelectionTarget | undefined {
    const { target, generation } = this.targets.get(trace) ?? {};
    // Once the file has been rewritten, the token may stand elsewhere.
    return target && (generation === trace.state.generation ? target : { id: target.id });
  }

  set(trace: Trace, target: SelectionTarget, shownIn: Surface): void {
    this.targets.set(trace, { target, generation: trace.state.generation });
    this.changed.fire({ trace, target, shownIn });
  }
}
