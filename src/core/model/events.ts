import { withItem } from '../lists';
import type { Decoder } from '../source/decoders';
import type { Ref } from '../source/node';
import type { Body } from './body';
import { type Surcharges, usageOf } from './usage';
import type {
  CallStatus,
  DurationBasis,
  EventId,
  MarkerType,
  RoundStatus,
  Section,
  TraceStatus,
  Usage,
} from './values';

/** What few events have. Kept apart so that the many stay small. */
export interface Extra {
  marker?: MarkerType;
  /** A short qualifier beside the label: an evidence state, "exit 2". It is only ever shown. */
  badge?: string;
  /** The provider ran this tool itself. */
  hosted?: boolean;
  /** For a call: it started a sub-agent whose log was not found. */
  logIsMissing?: boolean;
  /** For a call: its sub-agent was stopped or failed, which the agent's own log need not say. */
  wasCutShort?: boolean;
  /** Why reasoning can't be read: "encrypted", "redacted", "hidden". */
  sealed?: string;
  /** Fragments that are stored together in one record, as an array of strings. */
  pieces?: { ref: Ref; count: number };
  /** Makes the detail from the event's own value, on demand. */
  describe?: Decoder<Section[]>;
  /** Other records that tell of the same event, so that the source leads here from them too. */
  also?: Ref[];
  /** For a compaction: the first of the earlier events that stay in the context. */
  keptFrom?: EventId;
  /** For a call: its closed line, where the format has a better one than the arguments. */
  headline?: string;
  /** For a call: it is shown as one, but is no request of the model's, such as a tool that a script ran. */
  uncounted?: boolean;
  /** For a denied call: its time was not the person's, as a rule refused it or it was stopped while it ran. */
  notAsked?: boolean;
  /** For a call: what it did to files, as `FileChange[]`. */
  changes?: Ref;
  /** For a call: what the trace says of its tool. */
  readOnly?: boolean;
  /** For a round: it stands for several requests, so its input is their sum and no prompt's size. */
  sumsRequests?: boolean;
  /** For a round, or for a note before it: the request that it answered, as it was sent. */
  request?: Ref;
  /** For a round: its system prompt, where that is logged apart from the request. */
  instructions?: Ref;
  /** The tokens of a recorded start and duration, for a finding. */
  startRef?: Ref;
  durationRef?: Ref;
}

interface EventBase {
  readonly id: EventId;
  readonly ref: Ref;
  readonly thread: Thread;
  /** The call or fold that it is shown under. */
  parent: Call | Fold | null;
  /** Milliseconds on the trace's clock. */
  at: number | null;
  durationMs: number | null;
  basis: DurationBasis | null;
  /** On a branch that was rewound. */
  abandoned: boolean;
  extra: Extra | null;
}

/** A `result` is one that no call claims; a `step` is work that is neither a round nor a call. */
export interface Entry extends EventBase {
  readonly kind: 'user' | 'reasoning' | 'text' | 'result' | 'marker' | 'step' | 'note';
  label: string;
  body: Body | null;
  /** Code points, counted for reasoning only. */
  chars: number;
}

/** One request to a model and its response. */
export interface Round extends EventBase, Surcharges {
  readonly kind: 'round';
  /** From 1 within its thread. */
  readonly number: number;
  label: string;
  model: string | null;
  status: RoundStatus;
  usage: Usage | null;
  /** Its output was counted before the response had ended. */
  outputIsLowerBound: boolean;
  calls: Call[];
}

export interface Call extends EventBase {
  readonly kind: 'call';
  callId: string | null;
  idRef: Ref | null;
  name: string;
  round: Round | null;
  /** Change it through the builder, and read it through `statusOf`. */
  status: CallStatus;
  /** The arguments: a value, or a text that may be JSON. */
  input: Body | null;
  /** Equal for equal arguments, so that most calls can be told apart without being read again. */
  readonly fingerprint: number;
  output: Body | null;
  resultRef: Ref | null;
  subAgent: Thread | null;
  children: TraceEvent[] | null;
}

/** A run of notes. */
export interface Fold extends EventBase {
  readonly kind: 'fold';
  readonly children: TraceEvent[];
}

export type TraceEvent = Entry | Round | Call | Fold;

export interface Counts {
  rounds: number;
  toolCalls: number;
  failedCalls: number;
  reasoningChars: number;
  usage: Usage;
}

/** Counts, with how far they can be trusted. */
export interface Tally extends Counts {
  /** A sub-agent's log is missing, so there may be more rounds and calls. */
  countsAreLowerBound: boolean;
  usageIsLowerBound: boolean;
}

/** One agent's conversation: the main one, or a sub-agent's. Its tally is kept up as it is read. */
export class Thread {
  status: TraceStatus = 'unknown';
  readonly tally: Counts = { rounds: 0, toolCalls: 0, failedCalls: 0, reasoningChars: 0, usage: usageOf() };
  modelMs: number | null = null;
  toolMs: number | null = null;
  /** Totals that the file states. Where known, they count instead of the sum of the rounds. */
  recorded: { usage: Usage; includesSubAgents: boolean } | null = null;
  readonly subAgents: Thread[] = [];
  /** The calls, or links, of its sub-agents whose work is not in the trace. */
  readonly missingLogs = new Set<object>();
  /** It is known only from the copies in its caller's log. */
  lacksOwnLog = false;
  /** Its rounds whose output was counted before their end. */
  unfinishedRounds = 0;

  constructor(
    readonly name: string,
    /** The list that its events are shown in. */
    readonly events: TraceEvent[],
    readonly parent: Thread | null = null,
    /** The call that started it, if that is known. */
    readonly call: Call | null = null,
  ) {}
}

export function childrenOf(event: TraceEvent): readonly TraceEvent[] {
  return ((event.kind === 'call' || event.kind === 'fold') && event.children) || [];
}

/** A call is pending only while its run may go on. */
export function statusOf(call: Call): CallStatus {
  const { status, call: caller } = call.thread;
  const mayGoOn = (status === 'running' || status === 'unknown') && !caller?.extra?.wasCutShort;
  return call.status === 'pending' && !mayGoOn ? 'unanswered' : call.status;
}

/** Whether it is among the calls that totals and budgets count. */
export function isCounted({ extra }: Call): boolean {
  return !extra?.uncounted;
}

/** Everything that qualifies its label. */
export function qualifiersOf({ extra }: TraceEvent): string | undefined {
  const words = [extra?.badge ?? (extra?.hosted && 'hosted'), extra?.logIsMissing && 'sub-agent log not found'];
  return words.filter(Boolean).join(', ') || undefined;
}

export function amend(event: TraceEvent, extra: Extra): void {
  event.extra = { ...event.extra, ...extra };
}

export function alsoAt(event: TraceEvent, ref: Ref): void {
  if (event.extra) event.extra.also = withItem(event.extra.also, ref);
  else event.extra = { also: [ref] };
}
