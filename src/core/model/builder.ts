import { Node } from '../source/node';
import { bodyOf, type Content } from './body';
import { Clock } from './clock';
import { amend, Call, Entry, type Extra, Round, Thread, type TraceEvent } from './events';
import type { StreamFault, TotalClaim } from './facts';
import { fingerprintOf } from './fingerprint';
import { type CallInput, type Origin, refOf, type ResultInput } from './inputs';
import { looksLikeConversation } from './likeness';
import type { Observations } from './observations';
import { type Outcome, Pairing, type PairingTerms } from './pairing';
import { absorb, place, siblingsOf } from './placement';
import { appendText, noteEnding, replaceText } from './texts';
import type { Link, Trace } from './trace';
import { Turns } from './turns';
import { addUsage, overlayUsage, subtractUsage, type UsageInput, usageOf } from './usage';
import { type CallStatus, isFailure, type MarkerType } from './values';

/** Costs are sums of decimals in binary. */
const TOTAL_TOLERANCE = 1e-9;
const SIDES = ['inputTokens', 'outputTokens'] as const;

/** What readers talk to: one for each conversation. It keeps the tallies, the pairing and the times in step. */
export class Builder {
  readonly clock: Clock;
  readonly turn: Turns;
  readonly saw: Observations;
  /** The latest round. */
  current: Round | null = null;
  /** While set, new events are shown under this call, as part of the same conversation. */
  host: Call | null = null;
  private readonly pairing: Pairing;

  constructor(
    readonly trace: Trace,
    readonly thread: Thread = trace.main,
  ) {
    this.clock = new Clock(trace);
    this.pairing = new Pairing(trace.facts);
    this.turn = new Turns(thread, this.pairing, trace.facts);
    this.saw = trace.facts.saw;
  }

  /** Says what this conversation demands of calls and results, from here on. */
  pairBy(terms: Partial<PairingTerms>): void {
    Object.assign(this.pairing, terms);
  }

  /** The call that has this id. Readers of logs ask first, to pass over a replayed record. */
  findCall(callId: string | undefined): Call | undefined {
    return this.pairing.find(callId ?? '');
  }

  /** For calls that are never open, whose ids the pairing lets pass: this one has the id of `first`. */
  repeatsCallId(call: Call, first: Call): void {
    const { duplicateCalls } = this.trace.facts;
    if (duplicateCalls.at(-1)?.call !== call) duplicateCalls.push({ call, first });
  }

  /** What the person typed; in a sub-agent, its task. Call `turn.personSpoke` too if it ends the wait for results. */
  user(origin: Origin, content: Content | null, label = this.thread.parent ? 'Task' : 'User'): Entry {
    this.personActs();
    const entry = this.entry('user', origin, label, content);
    if (!this.thread.parent) this.trace.prompts.push(entry);
    return entry;
  }

  text(origin: Origin, content: Content | null, label = 'Assistant'): Entry {
    this.clock.markWork(this.clock.now);
    const entry = this.entry('text', origin, label, content);
    noteEnding(this.trace.facts, entry, content?.value);
    return entry;
  }

  /** With no readable content, say why in `extra.sealed`. */
  reasoning(origin: Origin, content: Content | null, extra?: Extra): Entry {
    this.clock.markWork(this.clock.now);
    const entry = this.entry('reasoning', origin, 'Reasoning', null, extra);
    if (content) this.replace(entry, content);
    return entry;
  }

  /** A streamed text turns out to have been reasoning. It came as text, so its length is not counted. */
  recastAsReasoning(entry: Entry, extra: Extra): void {
    entry.kind = 'reasoning';
    entry.label = 'Reasoning';
    amend(entry, extra);
  }

  /** Something that happened to the conversation. A `command` is the person's doing. */
  marker(origin: Origin, marker: MarkerType, label: string, content: Content | null = null): Entry {
    if (marker === 'command') this.personActs();
    return this.entry('marker', origin, label, content, { marker });
  }

  step(origin: Origin, label: string, content: Content | null, extra?: Extra): Entry {
    return this.entry('step', origin, this.trace.intern(label), content, extra);
  }

  /** Bookkeeping or injected context: folded away, and shown as JSON if it has no content. */
  note(origin: Origin, label: string, content: Content | null = null): Entry {
    return this.entry('note', origin, this.trace.intern(label), content);
  }

  /** A record or block of a kind that the reader doesn't know. It is shown as a note, and may make the reading partial. */
  unknown(node: Node, label: string): Entry {
    const event = this.note(node, label);
    this.passOver(node, event);
    return event;
  }

  /** A part of `event` that the reader doesn't know, and doesn't show apart. */
  passOver(node: Node, event?: TraceEvent): void {
    if (looksLikeConversation(node.value)) this.missed(node, event);
  }

  /** A part of the conversation that the reader is sure to have left out. */
  missed(origin: Origin, event?: TraceEvent): void {
    this.saw.unread.push({ ref: refOf(origin), event });
    this.trace.usageIsLowerBound = true;
  }

  append(event: Entry | Call, piece: Node, ownChars = 0): void {
    appendText(this.trace.facts, event, piece, ownChars);
  }

  replace(entry: Entry, content: Content): void {
    replaceText(entry, content);
    if (entry.kind === 'text') noteEnding(this.trace.facts, entry, content.value);
  }

  /** A `streamed` round is expected to be ended by an event of its own. */
  round(origin: Origin, options: { model?: string | null; noun?: string; streamed?: boolean } = {}): Round {
    const { trace, thread } = this;
    const round = new Round(trace.events.length, refOf(origin), thread, this.clock.now);
    round.number = ++thread.tally.rounds;
    if (options.noun) round.label = options.noun;
    this.setModel(round, options.model);
    if (options.streamed) {
      round.status = 'open';
      trace.facts.openStreams.add(round);
      trace.facts.streams++;
    }
    trace.rounds.push(round);
    return (this.current = place(trace, round, this.host));
  }

  setModel(round: Round, model: string | null | undefined): void {
    if (model) this.trace.models.add((round.model = this.trace.intern(model)));
  }

  /** Each known field replaces the round's earlier one, so a repeated report counts once. */
  setUsage(round: Round, usage: UsageInput): void {
    const total = round.thread.tally.usage;
    subtractUsage(total, round.usage);
    round.usage = overlayUsage(round.usage, usage);
    addUsage(total, round.usage);
    for (const side of SIDES) {
      const lacking = round.thread.roundsLacking[side];
      if (round.usage[side] === null && Object.values(round.usage).some(Boolean)) lacking.add(round);
      else if (lacking.size > 0) lacking.delete(round);
    }
    round.hourCacheWriteTokens = usage.hourCacheWriteTokens ?? round.hourCacheWriteTokens;
    round.webSearches = usage.webSearches ?? round.webSearches;
  }

  /** Spend that belongs to no round. */
  addUsage(usage: UsageInput): void {
    addUsage(this.thread.tally.usage, usageOf(usage));
  }

  /** For a total that went to `addUsage`: it holds the counts that `rounds` lack, by default all so far. */
  cover(total: UsageInput, rounds?: readonly Round[]): void {
    for (const side of SIDES) {
      const lacking = this.thread.roundsLacking[side];
      if (typeof total[side] === 'number') for (const round of rounds ?? lacking) lacking.delete(round);
    }
  }

  /** Totals that the file states; their known fields count instead of the rounds' sum. */
  recordTotals(usage: UsageInput, includesSubAgents = false): void {
    this.thread.recorded = { usage: usageOf(usage), includesSubAgents };
  }

  /** Says that the number at `total` should be `sum`. */
  claimTotal(total: Node, claim: Omit<TotalClaim, 'ref' | 'total'>): void {
    if (total.number === undefined) return;
    this.trace.facts.totals++;
    if (Math.abs(total.number - claim.sum) <= TOTAL_TOLERANCE) return;
    this.trace.facts.totalClaims.push({ ...claim, ref: total.ref(), total: total.number });
  }

  call(origin: Origin, { id, name, input, expectsResult = true, round = this.current, extra }: CallInput): Call {
    const { trace, thread } = this;
    const call = new Call(trace.events.length, refOf(origin), thread, this.clock.now);
    call.extra = extra ?? null;
    call.callId = (id instanceof Node ? id.string : id) || null;
    call.idRef = id instanceof Node ? id.ref() : null;
    call.name = trace.intern(name);
    call.round = round;
    call.status = expectsResult ? 'pending' : 'unknown';
    call.input = bodyOf(input);
    call.fingerprint = fingerprintOf(input?.value);
    this.clock.markWork(call.at);
    if (!extra?.uncounted) thread.tally.toolCalls++;
    round?.addCall(call);
    trace.calls.push(call);
    place(trace, call, this.host);

    const early = this.pairing.add(call);
    if (early) {
      absorb(trace, early.entry, call);
      this.settle(call, early.outcome);
    }
    return call;
  }

  /** Pairs a result with its call by id. One that has no call gets a row of its own. */
  result(origin: Origin, id: Node, result: ResultInput): Call | null {
    const callId = id.string ?? '';
    this.trace.facts.resultsById++;
    const call = this.pairing.claim(callId);
    if (call) return this.finish(call, origin, result);
    const entry = this.entry('result', origin, 'Result', result.output ?? null);
    this.pairing.reject(callId, id.ref(), entry, this.outcomeOf(origin, result));
    return null;
  }

  /** Gives a known call its result. */
  finish(call: Call, origin: Origin, result: ResultInput): Call {
    this.settle(call, this.outcomeOf(origin, result));
    return call;
  }

  setStatus(call: Call, status: CallStatus): void {
    const change = Number(isFailure(status)) - Number(isFailure(call.status));
    if (change !== 0) this.trace.failureChanges.push(call);
    if (!call.extra?.uncounted) call.thread.tally.failedCalls += change;
    call.status = status;
  }

  /** A conversation of its own, shown under `call`, or in line where the call is not known. */
  subAgent(call: Call | null, name: string): Builder {
    const events = call ? (call.children ??= []) : this.thread.events;
    const thread = new Thread(this.trace.intern(name), events, this.thread, call ?? this.thread.call);
    this.thread.subAgents.push(thread);
    if (call) call.subAgent ??= thread;
    return new Builder(this.trace, thread);
  }

  /** A sub-agent in another file, which is read after this one. */
  link(link: Omit<Link, 'parent'>): Link {
    const added = { ...link, parent: this.thread };
    this.trace.links.push(added);
    return added;
  }

  /** The call started a sub-agent whose work is in no file that could be linked. */
  lacksLogOf(call: Call): void {
    this.thread.missingLogs.add(call);
  }

  /** Marks `first` and the rows after it as rewound. Their spend still counts. */
  rewind(first: TraceEvent): void {
    const top = first.parent?.kind === 'fold' ? first.parent : first;
    const list = siblingsOf(this.trace, top);
    for (const event of list.slice(Math.max(0, list.lastIndexOf(top)))) event.abandoned = true;
    this.pairing.abandon('unanswered');
  }

  /** For the assembler of a stream, which alone knows its protocol. */
  streamFault(kind: StreamFault['kind'], origin: Origin, message: string, more?: Partial<StreamFault>): void {
    this.trace.facts.streamFaults.push({ kind, ref: refOf(origin), message, ...more });
  }

  private personActs(): void {
    if (!this.thread.parent && !this.pairing.hasOpenCalls) this.clock.markWait();
    this.clock.markWork(this.clock.now);
  }

  private entry(kind: Entry['kind'], origin: Origin, label: string, content: Content | null, extra?: Extra): Entry {
    const entry = new Entry(this.trace.events.length, refOf(origin), this.thread, this.clock.now);
    entry.kind = kind;
    entry.extra = extra ?? null;
    entry.label = label;
    entry.body = bodyOf(content);
    return place(this.trace, entry, this.host);
  }

  private outcomeOf(origin: Origin, { status, output, durationMs, basis }: ResultInput): Outcome {
    this.trace.facts.results++;
    return {
      ref: refOf(origin),
      status,
      output: bodyOf(output),
      at: durationMs === null ? null : this.clock.now,
      durationMs: durationMs ?? null,
      basis: basis ?? 'measured',
    };
  }

  private settle(call: Call, { ref, status, output, at, durationMs, basis }: Outcome): void {
    this.pairing.close(call);
    this.setStatus(call, status);
    call.setResult(ref, output);
    this.clock.markWork(at);
    if (durationMs !== null) this.clock.time(call, { durationMs, basis, ref });
    else if (at !== null && call.at !== null && call.basis !== 'measured') {
      this.clock.time(call, { durationMs: at - call.at, basis: 'elapsed' });
    }
  }
}
