// What readers saw, for the rules to judge. A reader tells of the healthy cases too: they are counted, so that a rule
// knows whether the trace gave it anything to judge, and only the unusual ones are kept.
import { oneLine, quote } from '../display/text';
import { asString, type Node, type Ref } from '../source/node';
import { isJson } from './body';
import type { Call, Round, TraceEvent } from './events';
import { type Origin, refOf } from './inputs';
import type { SentRequest } from './requests';
import type { StopReason } from './values';

export interface Observation {
  /** The shortest token that shows it. */
  ref: Ref;
  /** Without one, the event is found from `ref`. */
  event?: TraceEvent;
}

export class Observed<T extends Observation> {
  count = 0;
  readonly unusual: T[] = [];

  add(observation: T | null | false | undefined): void {
    this.count++;
    if (observation) this.unusual.push(observation);
  }
}

export interface Stop extends Observation {
  round: Round;
  reason: StopReason;
  /** The producer's own word for it. */
  word: string | undefined;
}

export interface Failure extends Observation {
  /** What failed. */
  scope: 'request' | 'turn' | 'run';
  code?: string;
  text?: string;
}

export interface BadField extends Observation {
  /** What has the field, in words: "tool call". */
  holder: string;
  /** Empty where the holder itself is at fault. */
  field: string;
  /** Its value in words, or null if it is missing. */
  found: string | null;
  /** What it must be, in words: "a list". */
  expected: string;
  /** Who will not accept it, where it does the reading no harm: "Anthropic". */
  refusedBy?: string;
  /** Others accept it. */
  isTolerated?: boolean;
  /** The value may be good, but stands in the wrong place. `expected` then says where it belongs. */
  isMisplaced?: boolean;
  /** Later places with the same slip. */
  repeats?: Ref[];
}

export type FieldDemand = Omit<BadField, 'ref' | 'found'>;

/** A reasoning item of a history, with what stands where its own next item is due. */
export interface ReplayedReasoning extends Observation {
  id: string;
  /** A message, or without a role, a tool result. An assistant's message is unusual only if it has no id. */
  next: { ref: Ref; role: string | undefined } | null;
}

/** Where the two copies of a call differ: in a field, or in that one is missing. */
export interface CallCopies extends Observation {
  call: Call;
  /** The name of the list that holds the second copy. */
  list: string;
  difference: { field: string; other: Ref } | 'not-listed' | 'only-listed';
}

/** A record whose number doesn't follow that of the one before. `place` is the number that its position would give. */
export interface Misnumbered extends Observation {
  field: string;
  noun: string;
  found: number;
  due: number;
  place: number;
}

export interface Measurement extends Observation {
  field: string;
  stateRef: Ref;
  unitRef: Ref;
  value: number | null;
  state: string;
  unit: string | undefined;
}

export interface Compaction {
  ref: Ref;
  marker: TraceEvent;
  isAutomatic: boolean;
  /** How many rounds its thread had had. */
  rounds: number;
}

export function claimsNoValue(state: unknown): boolean {
  return state === 'missing' || state === 'unknown';
}

/** A value from a trace, in a few words. */
export function inWords(value: unknown): string {
  if (typeof value === 'string') return `the string ${quote(value, 40)}`;
  if (Array.isArray(value)) return value.length > 0 ? 'a list' : 'an empty list';
  return typeof value === 'object' && value !== null ? 'an object' : asString(value);
}

export class Observations {
  /** What looks like conversation, calls or usage, but was not understood. */
  readonly unread: Observation[] = [];
  readonly stops = new Observed<Stop>();
  /** Where a format tells of failures but gives no stop reasons, add null for each request that went well. */
  readonly failures = new Observed<Failure>();
  readonly requests: SentRequest[] = [];
  /** Turns that were recorded as complete. The unusual ones have a prompt, and nothing after it. */
  readonly turns = new Observed<Observation & { prompt: TraceEvent }>();
  readonly compactions: Compaction[] = [];
  readonly badFields: BadField[] = [];
  /** Records whose shape made their reader throw. `where` is a phrase: "on this record". */
  readonly readerErrors: (Observation & { where: string; cause: string })[] = [];
  readonly versions: (Observation & { found: string; latest: string })[] = [];
  readonly ids = new Observed<Observation & { id: string; noun: string; first: Ref }>();
  readonly numbers = new Observed<Misnumbered>();
  readonly argumentTexts = new Observed<Observation & { call: Call; opening: string }>();
  readonly signatures = new Observed<Observation & { block: Ref; isBlank: boolean; loggedIn?: Round }>();
  readonly textCopies = new Observed<Observation & { offset: number; rest: string }>();
  readonly replayedReasonings = new Observed<ReplayedReasoning>();
  readonly callCopies = new Observed<CallCopies>();
  readonly measurements: Measurement[] = [];
  /** The unusual ones name a source that the trace doesn't declare. */
  readonly citations = new Observed<Observation & { source: string }>();

  /** For a stream that gives its stop reason ahead of its end. Otherwise, `turn.responseEnded` notes it. */
  stop(round: Round, reason: StopReason, token: Node, event: TraceEvent = round): void {
    this.stops.add(reason !== 'finished' && { ref: token.ref(), event, round, reason, word: token.string });
  }

  /** `reason` holds the producer's message, if there is one. */
  failure(scope: Failure['scope'], token: Origin, event: TraceEvent, reason?: string, code?: string): void {
    this.failures.add({ scope, ref: refOf(token), event, text: reason && oneLine(reason, 1000), code });
  }

  /** Only where the trace tells whether the person asked for it. */
  compaction(token: Origin, marker: TraceEvent, isAutomatic: boolean): void {
    this.compactions.push({ ref: refOf(token), marker, isAutomatic, rounds: marker.thread.tally.rounds });
  }

  badField(node: Node, demand: FieldDemand): BadField {
    const bad = { ...demand, ref: node.ref(), found: node.value === undefined ? null : inWords(node.value) };
    this.badFields.push(bad);
    return bad;
  }

  /** Only as many parts are compared as `latest` has, so "1" lets every "1.x" pass. */
  version(token: Origin, found: string | number | undefined, latest: string | number): void {
    if (found !== undefined) this.versions.push({ ref: refOf(token), found: `${found}`, latest: `${latest}` });
  }

  /** A record's own id. `first` is the earlier, different record that has it too; `noun` is what they are. */
  id(token: Origin, id: string, noun: string, first: Ref | undefined, event?: TraceEvent): void {
    this.ids.add(first && { ref: refOf(token), id, noun, first, event });
  }

  /** Arguments that were written as JSON text, by a response that ended normally. */
  argumentText(call: Call, text: string, end: Ref): void {
    const isBroken = text.trim() !== '' && !isJson(text);
    this.argumentTexts.add(isBroken && { ref: end, event: call, call, opening: oneLine(text, 200) });
  }

  /** What was noted of a call or a stop, when its response turns out not to have ended there. */
  takeBackEnd(event: TraceEvent): void {
    for (const { unusual } of [this.argumentTexts, this.stops]) {
      const index = unusual.findLastIndex((observation) => observation.event === event);
      if (index >= 0) unusual.splice(index, 1);
    }
  }

  /** A thinking block that would be sent back to Anthropic. `loggedIn` is its response, in a log that holds no requests. */
  signature(block: Node, event?: TraceEvent, loggedIn?: Round): void {
    const signature = block.at('signature');
    const isBlank = signature.exists;
    this.signatures.add(
      !signature.string?.trim() && {
        ref: (isBlank ? signature : block.at('type')).ref(),
        block: block.ref(),
        isBlank,
        event,
        loggedIn,
      },
    );
  }

  /** A text that is stored both whole and in fragments. `tokenAt` gives the place of a character. */
  textCopy(event: TraceEvent, whole: string, merged: string, tokenAt: (offset: number) => Origin): void {
    let offset = 0;
    if (whole !== merged) while (offset < whole.length && merged[offset] === whole[offset]) offset++;
    this.textCopies.add(
      whole !== merged && { ref: refOf(tokenAt(offset)), event, offset, rest: oneLine(whole.slice(offset), 200) },
    );
  }
}
