import { LRUCache } from 'lru-cache';
import { drawUpLedgers, type Ledger } from '../analysis/context/ledger';
import { Pricing } from '../analysis/cost/pricing';
import { mixesRuns } from '../analysis/request';
import type { Thread, TraceEvent } from '../model/events';
import type { Trace } from '../model/trace';
import type { EventId } from '../model/values';
import type { CheckResult } from '../rules/finding';

const KEPT_RESULTS = 16;

/** A trace and its findings at one moment. What is derived from it is kept until the trace changes. */
export class Inspection {
  private readonly derived = new LRUCache<string, { value: unknown }>({ max: KEPT_RESULTS });
  private prices: Pricing | undefined;
  private drawnUp: Map<Thread, Ledger> | undefined;

  constructor(
    readonly trace: Trace,
    /** None while it loads, and for a command that runs no rules. */
    readonly check: CheckResult = { findings: [], judgements: [] },
  ) {}

  get pricing(): Pricing {
    return (this.prices ??= new Pricing(this.trace));
  }

  /** None where several runs are shown together, as neighbouring rounds may then share no context. */
  *ledgers(): Generator<void, Map<Thread, Ledger>> {
    return (this.drawnUp ??= mixesRuns(this.trace) ? new Map() : yield* drawUpLedgers(this.trace));
  }

  event(id: EventId): TraceEvent {
    const event = this.trace.events[id];
    if (!event) throw new Error('That event is no longer in the trace.');
    return event;
  }

  /** `key` must name both the computation and its arguments. */
  remember<T>(key: string, compute: () => T): T {
    let entry = this.derived.get(key);
    if (!entry) this.derived.set(key, (entry = { value: compute() }));
    return entry.value as T;
  }
}
