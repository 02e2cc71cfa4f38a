import type { Call, TraceEvent } from '../model/events';
import { walk } from '../model/placement';
import { isFailure } from '../model/values';
import type { TreeOptions } from './params';

/** Counts failed calls in a trace as it stands. Each count is kept, so a path through deep sub-agents stays linear. */
export class FailureCounts {
  private readonly counted = new Map<TraceEvent, number>();

  constructor(private readonly options: TreeOptions) {}

  among(calls: readonly Call[]): number {
    return calls.reduce((failed, call) => failed + Number(isFailure(call.status)) + this.under(call), 0);
  }

  /** A sub-agent's calls lie under its own, except where they are grouped by tool. */
  under(call: Call): number {
    const { counted, options } = this;
    if (!call.children || options.groupBy === 'tool') return 0;
    const isNew = (event: TraceEvent): boolean => !counted.has(event);
    if (isNew(call)) {
      // Children first, and without recursion: the file sets the depth.
      for (const { event } of [...walk([call], isNew)].reverse())
        if (event.kind === 'call' && event.children && isNew(event))
          counted.set(event, this.among(event.children.filter((child) => child.kind === 'call')));
    }
    return counted.get(call) ?? 0;
  }
}
