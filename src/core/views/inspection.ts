import type { TraceEvent } from '../model/events';
import type { Trace } from '../model/trace';
import type { EventId } from '../model/values';
import type { CheckResult } from '../rules/finding';
import { Recent } from '../source/recent';

const KEPT_RESULTS = 16;

/** A trace and its findings at one moment. What is derived from it is kept until the trace changes. */
export class Inspection {
  private readonly derived = new Recent<string, unknown>(KEPT_RESULTS);

  constructor(
    readonly trace: Trace,
    readonly check: CheckResult,
  ) {}

  event(id: EventId): TraceEvent {
    const event = this.trace.events[id];
    if (!event) throw new Error('That event is no longer in the trace.');
    return event;
  }

  /** `key` must name both the computation and its arguments. */
  remember<T>(key: string, compute: () => T): T {
    return this.derived.get(key, 1, compute) as T;
  }
}
