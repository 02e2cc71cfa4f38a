import type { Decoder } from '../source/decoders';
import type { SourceFile } from '../source/file';
import type { Ref } from '../source/node';
import type { Body } from './body';
import { NO_REFS, pack, type Packed, RefLists, unpack } from './packing';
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

/** Its references are packed, so each is a new object when it is asked for. Copy an event with `changed`. */
abstract class EventBase {
  /** The call or fold that it is shown under. */
  parent: Call | Fold | null = null;
  durationMs: number | null = null;
  basis: DurationBasis | null = null;
  /** On a branch that was rewound. */
  abandoned = false;
  extra: Extra | null = null;
  protected readonly file: SourceFile;
  protected readonly start: number;
  protected readonly end: number;
  private readonly origin: Packed<Ref>;
  private mentions = NO_REFS;

  constructor(
    readonly id: EventId,
    ref: Ref,
    readonly thread: Thread,
    /** Milliseconds on the trace's clock. */
    public at: number | null,
  ) {
    this.file = ref.file;
    this.start = ref.start;
    this.end = ref.end;
    this.origin = this.packed(ref);
  }

  get ref(): Ref {
    return this.unpacked(this.origin);
  }

  /** Other records that tell of the same event, so that the source leads here from them too. */
  get also(): Ref[] {
    return this.thread.mentions.refsIn(this.mentions, this.file);
  }

  alsoAt(ref: Ref): void {
    this.mentions = this.thread.mentions.extended(this.mentions, ref, this.file);
  }

  protected packed<T extends Body | null>(body: T): Packed<T> {
    return pack(body, this.file, this.start, this.end);
  }

  protected unpacked<T>(packed: Packed<T>): T | Ref {
    return unpack(packed, this.file, this.start, this.end);
  }
}

/** A `result` is one that no call claims; a `step` is work that is neither a round nor a call. */
export class Entry extends EventBase {
  kind: 'user' | 'reasoning' | 'text' | 'result' | 'marker' | 'step' | 'note' = 'note';
  label = '';
  /** Code points, counted for reasoning only. */
  chars = 0;
  private content: Packed<Body | null> = null;

  get body(): Body | null {
    return this.unpacked(this.content);
  }

  set body(body: Body | null) {
    this.content = this.packed(body);
  }
}

/** One request to a model and its response. */
export class Round extends EventBase implements Surcharges {
  /** From 1 within its thread. */
  number = 0;
  label = 'Round';
  model: string | null = null;
  status: RoundStatus = 'completed';
  usage: Usage | null = null;
  hourCacheWriteTokens = 0;
  webSearches = 0;
  /** Its output was counted before the response had ended. */
  outputIsLowerBound = false;
  /** Most rounds have one call, and a list for each would be a twentieth of the index. */
  private asked: Call | Call[] | null = null;

  /** A getter, here and on `Call`, as a field on each would cost memory. A spread of the event lacks it. */
  get kind(): 'round' {
    return 'round';
  }

  get calls(): readonly Call[] {
    const { asked } = this;
    return asked instanceof Call ? [asked] : (asked ?? []);
  }

  addCall(call: Call): void {
    if (Array.isArray(this.asked)) this.asked.push(call);
    else this.asked = this.asked ? [this.asked, call] : call;
  }
}

export class Call extends EventBase {
  callId: string | null = null;
  name = '';
  round: Round | null = null;
  /** Change it through the builder, and read it through `statusOf`. */
  status: CallStatus = 'pending';
  /** Equal for equal arguments, so that most calls can be told apart without being read again. */
  fingerprint = 0;
  subAgent: Thread | null = null;
  children: TraceEvent[] | null = null;
  private idToken: Packed<Ref | null> = null;
  private arguments: Packed<Body | null> = null;
  private resultStart = 0;
  private resultEnd = 0;
  private result: Packed<Ref | null> = null;
  private returned: Packed<Body | null> = null;

  get kind(): 'call' {
    return 'call';
  }

  get idRef(): Ref | null {
    return this.unpacked(this.idToken);
  }

  set idRef(ref: Ref | null) {
    this.idToken = this.packed(ref);
  }

  /** The arguments: a value, or a text that may be JSON. */
  get input(): Body | null {
    return this.unpacked(this.arguments);
  }

  set input(body: Body | null) {
    this.arguments = this.packed(body);
  }

  get resultRef(): Ref | null {
    return unpack(this.result, this.file, this.resultStart, this.resultEnd);
  }

  get output(): Body | null {
    return unpack(this.returned, this.file, this.resultStart, this.resultEnd);
  }

  set output(body: Body | null) {
    this.returned = pack(body, this.file, this.resultStart, this.resultEnd);
  }

  setResult(ref: Ref, output: Body | null): void {
    this.resultStart = ref.start;
    this.resultEnd = ref.end;
    this.result = pack(ref, this.file, ref.start, ref.end);
    this.output = output;
  }
}

/** A run of notes. */
export class Fold extends EventBase {
  readonly kind = 'fold' as const;
  children: TraceEvent[] = [];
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
  /** A round's usage lacks this count, and no total makes up for it. A recorded cost is whole all the same. */
  lacksInput: boolean;
  lacksOutput: boolean;
}

/** One agent's conversation: the main one, or a sub-agent's. Its tally is kept up as it is read. */
export class Thread {
  status: TraceStatus = 'unknown';
  readonly tally: Counts = { rounds: 0, toolCalls: 0, failedCalls: 0, reasoningChars: 0, usage: usageOf() };
  modelMs: number | null = null;
  toolMs: number | null = null;
  /** Its rounds whose duration is known. */
  timedRounds = 0;
  /** Totals that the file states. Where known, they count instead of the sum of the rounds. */
  recorded: { usage: Usage; includesSubAgents: boolean } | null = null;
  readonly subAgents: Thread[] = [];
  /** The calls, or links, of its sub-agents whose work is not in the trace. */
  readonly missingLogs = new Set<object>();
  /** It is known only from the copies in its caller's log. */
  lacksOwnLog = false;
  /** Its rounds whose output was counted before their end. */
  unfinishedRounds = 0;
  /** Its rounds that spent something, but whose usage lacks this count. */
  readonly roundsLacking = { inputTokens: new Set<Round>(), outputTokens: new Set<Round>() };
  /** Holds the `also` of its events. */
  readonly mentions = new RefLists();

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
  event.extra = Object.assign({}, event.extra, extra);
}

/** A copy for showing, which is no part of the trace. */
export function changed<T extends TraceEvent>(event: T, changes: Partial<T>): T {
  return Object.assign(Object.create(Object.getPrototypeOf(event) as T) as T, event, changes);
}
