import type { Ref } from '../source/node';
import type { Body } from './body';
import type { Call, Entry, TraceEvent } from './events';
import type { Facts, Unanswered } from './facts';
import { IdMap } from './id-index';
import type { CallStatus, DurationBasis } from './values';

/** A result as the index keeps it. */
export interface Outcome {
  ref: Ref;
  status: CallStatus;
  output: Body | null;
  at: number | null;
  durationMs: number | null;
  basis: DurationBasis;
}

/** A log may write a result a few lines before its call, but not whole exchanges before it. */
const MAX_EARLY_ROUNDS = 2;

/** The very next response asks for the same again, under the same id: it was appended twice. */
function isRetryOf(first: Call, call: Call, passed: Unanswered | undefined): boolean {
  return passed?.passedBy === call.round && first.name === call.name && first.fingerprint === call.fingerprint;
}

export interface PairingTerms {
  /** A history that a provider will be sent: a result must follow its call before the conversation goes on. */
  strict: boolean;
  /** An id may be used only once, rather than again after its call has ended. */
  uniqueIds: boolean;
  /** The calls may be elsewhere, as with `previous_response_id`. */
  allowsOrphans: boolean;
}

/** Matches the calls and results of one conversation, and notes where they don't match. */
export class Pairing implements PairingTerms {
  strict = false;
  uniqueIds = false;
  allowsOrphans = false;

  private readonly byId = new IdMap<Call>();
  private readonly open = new Set<Call>();
  /** Later calls that took the id of an open one, in order. */
  private readonly twins = new Map<string, Call[]>();
  private readonly early = new Map<string, { entry: Entry; outcome: Outcome; rounds: number }>();
  /** Calls with an id below this are no longer in the context. */
  private contextStart = 0;
  private justPassed: Call[] = [];

  constructor(private readonly facts: Facts) {}

  get hasOpenCalls(): boolean {
    return this.open.size > 0;
  }

  find(callId: string): Call | undefined {
    return this.byId.get(callId);
  }

  /** Returns the call's result if that was written first. */
  add(call: Call): { entry: Entry; outcome: Outcome } | undefined {
    const { callId } = call;
    const first = callId === null ? undefined : this.byId.get(callId);
    if (callId !== null && first && (this.open.has(first) || (this.uniqueIds && first.id >= this.contextStart))) {
      this.facts.duplicateCalls.push({ call, first });
      if (this.open.has(first)) {
        // Not counted as open: a missing second result has the same cause.
        call.status = 'unknown';
        if (!this.twins.get(callId)?.push(call)) this.twins.set(callId, [call]);
        return undefined;
      }
    }
    if (first && isRetryOf(first, call, this.facts.unanswered.get(first))) {
      this.facts.unanswered.delete(first);
      if (!this.uniqueIds) this.facts.duplicateCalls.push({ call, first });
    }
    if (call.status === 'pending') this.open.add(call);
    if (callId === null) return undefined;
    this.byId.set(callId, call);

    const early = this.strict ? undefined : this.early.get(callId);
    if (!early || call.thread.tally.rounds - early.rounds > MAX_EARLY_ROUNDS) return undefined;
    this.early.delete(callId);
    this.facts.orphans.delete(early.entry);
    return early;
  }

  /** The call that a result with this id answers. */
  claim(callId: string): Call | undefined {
    const call = this.byId.get(callId);
    if (!call || call.id < this.contextStart) return undefined;
    return call.resultRef ? this.twins.get(callId)?.shift() : call;
  }

  /** Notes a result that `claim` found no call for. */
  reject(callId: string, idRef: Ref, entry: Entry, outcome: Outcome): void {
    const call = this.byId.get(callId);
    if (call && call.id >= this.contextStart) {
      this.facts.duplicateResults.push({ result: entry, idRef, call });
      return;
    }
    if (!call) this.early.set(callId, { entry, outcome, rounds: entry.thread.tally.rounds });
    else this.facts.unanswered.delete(call);
    if (this.allowsOrphans) this.facts.excusedOrphans++;
    else this.facts.orphans.set(entry, { callId, idRef, cutOff: call ?? null });
  }

  expect(call: Call): void {
    if (call.status !== 'unknown' || call.resultRef || call.extra?.hosted) return;
    call.status = 'pending';
    this.open.add(call);
  }

  close(call: Call): void {
    this.open.delete(call);
    const passed = this.facts.unanswered.get(call);
    if (passed && this.strict) passed.late = true;
    else if (passed) this.facts.unanswered.delete(call);
  }

  /** The conversation goes on with `event`, so the calls that are still open have been passed over. */
  moveOn(event: TraceEvent, excuse: Unanswered['excuse'] = null): void {
    if (this.open.size === 0) return;
    this.justPassed = [...this.open];
    for (const call of this.open) {
      call.status = 'unanswered';
      this.facts.unanswered.set(call, { passedBy: event, excuse, late: false });
    }
    this.open.clear();
  }

  /** These events turn out to have passed over none of these calls. */
  takeBack(events: ReadonlySet<TraceEvent | undefined>, calls: readonly Call[]): void {
    for (const call of calls) {
      if (!events.has(this.facts.unanswered.get(call)?.passedBy) || call.resultRef) continue;
      this.facts.unanswered.delete(call);
      call.status = 'unknown';
    }
  }

  /** An abort that comes after the conversation moved on explains the calls that were last passed over. */
  excuseByAbort(): void {
    for (const call of this.justPassed) {
      const passed = this.facts.unanswered.get(call);
      if (passed) passed.excuse ??= 'abort';
    }
    this.justPassed = [];
  }

  /** Ends open calls, by default all, without blame: their response or turn was aborted. A late result still pairs. */
  abandon(status: 'not-run' | 'unanswered' | 'unknown', calls: Iterable<Call> = this.open): void {
    for (const call of calls) {
      if (!call.resultRef && (this.open.delete(call) || call.status === 'unknown')) call.status = status;
    }
  }

  /** A compaction: the context now starts at `keptFrom`, and results for earlier calls are orphans. */
  compact(marker: TraceEvent, keptFrom: TraceEvent = marker): void {
    if (keptFrom === marker) this.moveOn(marker, 'compaction');
    this.contextStart = keptFrom.id;
  }
}
