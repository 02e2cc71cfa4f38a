// What the one pass notes for the rules. Each list holds only the exceptions, so a check costs
// little however long the trace is.
import type { Ref } from '../source/node';
import type { Call, Entry, Round, TraceEvent } from './events';
import { type Observation, Observations } from './observations';

export interface Related {
  ref: Ref;
  message: string;
  event?: TraceEvent;
  /** The provider refused here for the finding's fault, so this place leads back to the finding. */
  isRefusal?: boolean;
}

/** A breach of a stream's own protocol, in the words of its assembler. */
export interface StreamFault extends Observation {
  kind: 'stream-order' | 'stream-incomplete';
  message: string;
  related?: Related[];
}

export interface Unanswered {
  /** The event with which the conversation went on. */
  passedBy: TraceEvent;
  /** A later abort, or a compaction right after the call. */
  excuse: 'abort' | 'compaction' | null;
  /** In a strict history: the result came, but too late. */
  late: boolean;
}

export interface Orphan {
  callId: string;
  idRef: Ref;
  /** The call, if a compaction took it out of the context. */
  cutOff: Call | null;
}

/** A stated total that differs from the sum of its parts. */
export interface TotalClaim {
  /** In words, such as "output tokens". */
  what: string;
  ref: Ref;
  total: number;
  sum: number;
  /** Something is charged to the total that has no part of its own, such as a compaction. */
  mayExceed: boolean;
}

export class Facts {
  readonly saw = new Observations();
  readonly streamFaults: StreamFault[] = [];
  readonly unanswered = new Map<Call, Unanswered>();
  readonly orphans = new Map<Entry, Orphan>();
  readonly duplicateCalls: { call: Call; first: Call }[] = [];
  readonly duplicateResults: { result: Entry; idRef: Ref; call: Call }[] = [];
  /** Streamed rounds that have had no closing event. */
  readonly openStreams = new Set<Round>();
  /** Rounds that failed or were cut off. */
  readonly failedRounds = new Set<Round>();
  readonly negativeDurations: { event: TraceEvent; ref: Ref }[] = [];
  readonly totalClaims: TotalClaim[] = [];
  /** Where a key may start in a text that is merged from fragments: the index of the one that completes its prefix. */
  readonly keyPrefixes: { event: Entry | Call; fragment: number }[] = [];
  /** The model's texts that end in a closing tag, or did so while they streamed. */
  readonly textsEndingInTag = new Set<Entry>();

  // How much there was to judge, so that no rule passes by default.
  results = 0;
  /** Those that name their call by id, rather than being stored with it. */
  resultsById = 0;
  /** Results whose calls are allowed to be outside the trace. */
  excusedOrphans = 0;
  streams = 0;
  totals = 0;
  /** Events whose duration was recorded. */
  measured = 0;
}
