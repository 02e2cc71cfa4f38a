import { oneLine, quote } from '../../display/text';
import { decodeJson } from '../../model/body';
import type { Builder } from '../../model/builder';
import { alsoAt, amend, type Call, type Round, type TraceEvent } from '../../model/events';
import { Node, refAt, valueAt } from '../../source/node';
import { Attributed } from './attributes';
import { NAMES } from './conventions';
import { Conversation } from './conversation';
import { failureOf, spanDescriber } from './detail';
import { millisecondsBetween } from './exact';
import { piecesOf } from './messages';
import { Requests } from './requests';
import { pathIn, PATHS } from './shapes';
import type { Span, ToolFacts } from './span';
import { type Branch, byOrder, type Tree } from './tree';
import { usageIn } from './usage';

/** Where the spans beneath a span are shown. */
interface Place {
  conversation: Conversation;
  host: Call | null;
  /** The agent at work inside `host`, where it has no span of its own. */
  guest?: Place;
}

/** More layers of instrumentation than this around one request add nothing. */
const MAX_LAYERS = 4;
const TOKEN_LIMIT = /\b(?:length|max_tokens|max_output_tokens)\b/i;

function open({ ref }: Span): Attributed {
  return new Attributed(Node.from(ref));
}

function layersOf({ span, echoes }: Branch): [Attributed, ...Attributed[]] {
  return [open(span), ...echoes.slice(0, MAX_LAYERS).map((echo) => open(echo.span))];
}

function firstIn(layers: readonly Attributed[], names: readonly string[]): Node | null {
  return layers.map((layer) => layer.get(names)).find(Boolean) ?? null;
}

/** An MCP result is a list of blocks inside an object. */
function readableResult(value: unknown): unknown {
  const blocks = valueAt(decodeJson(value), 'content');
  return Array.isArray(blocks) && blocks.length > 0 && blocks.every((block) => valueAt(block, 'type')) ? blocks : value;
}

/** Turns one trace's tree into events. */
export class Transcript {
  private readonly places = new Map<Branch | null, Place>();
  private readonly requests: Requests;
  private readonly top: Place;

  constructor(
    private readonly tree: Tree,
    main: Conversation,
    /** The moment that the clock counts from. */
    private readonly origin: bigint | null,
  ) {
    this.top = { conversation: main, host: null };
    this.requests = new Requests(tree.branches.flatMap(({ span, echoOf }) => (echoOf ? [] : (span.tool ?? []))));
  }

  /** The spans that are folded away come last, so that they don't break up the conversation. */
  write(): void {
    const { branches, repeats } = this.tree;
    const folded: Branch[] = [];
    const endings = branches.filter(speaksForItself).map((branch) => {
      const { end } = branch.span;
      return { branch, order: end !== null && end > branch.order ? end : branch.order, isEnd: true };
    });
    const moments = [...branches.map((branch) => ({ branch, order: branch.order, isEnd: false })), ...endings];
    for (const { branch, isEnd } of moments.sort(byOrder)) {
      if (isEnd) this.end(branch);
      else if (!this.start(branch)) folded.push(branch);
    }
    for (const branch of folded) this.fold(branch.span, this.placeOf(branch), branch.span.name);
    for (const span of repeats) this.fold(span, this.top, `${span.name} (exported again later)`);
  }

  private placeOf(branch: Branch | null): Place {
    return this.places.get(branch) ?? this.top;
  }

  private enter({ conversation: { builder }, host }: Place, time: bigint | null): Builder {
    builder.host = host;
    builder.clock.now = millisecondsBetween(this.origin, time);
    return builder;
  }

  /** False for a span that gets no row of its own here. */
  private start(branch: Branch): boolean {
    const { span, echoOf } = branch;
    const place = this.placeOf(branch.parent);
    this.places.set(branch, span.tool && echoOf ? this.placeOf(echoOf) : place);
    const isRound = span.role === 'model' && branch.innerModels === 0;
    if (branch.countsUsage && !isRound && !(span.role === 'model' && echoOf)) {
      const { builder } = place.conversation;
      builder.addUsage(usageIn(builder, open(span)));
    }
    if (echoOf) return true;
    if (isRound) this.readRound(branch, place.host ? (place.guest ??= this.delegate(place, place.host.name)) : place);
    else if (span.tool) this.readCall(branch, span.tool, place);
    else if (span.role === 'agent') this.readAgent(branch, place);
    else if (span.role === 'step' || (branch.isTop && span.role !== 'other')) this.readStep(branch, place, span.name);
    else return false;
    return true;
  }

  private end(branch: Branch): void {
    const place = this.placeOf(branch);
    this.enter(place, branch.span.end);
    place.conversation.readOutput(piecesOf([open(branch.span)], 'output'), this.requests);
  }

  private delegate({ conversation, host }: Place, name: string): Place {
    const builder = conversation.builder.subAgent(host, oneLine(name, 80));
    builder.thread.status = 'completed';
    return { conversation: new Conversation(builder), host: null };
  }

  private annotate(builder: Builder, event: TraceEvent, span: Span, echoes: readonly Branch[] = []): void {
    const durationMs = millisecondsBetween(span.start, span.end);
    builder.clock.time(event, { durationMs, basis: 'measured', ref: refAt(span.ref, ...span.endPath) });
    amend(event, { describe: spanDescriber(span) });
    for (const echo of echoes) alsoAt(event, echo.span.ref);
    if (span.failed && (event.kind === 'step' || event.kind === 'note')) amend(event, { badge: 'failed' });
  }

  private fold(span: Span, place: Place, label: string): void {
    const builder = this.enter(place, span.start);
    this.annotate(builder, builder.note(span.ref, label), span);
  }

  private readStep(branch: Branch, place: Place, label: string): void {
    const { span } = branch;
    const builder = this.enter(place, span.start);
    const opened = open(span);
    // Some agents put each of the person's requests into one trace, as a root of its own.
    if (span.role === 'agent' && span.parentId === null) builder.clock.markWait();
    const step = builder.step(span.ref, label, span.role === 'step' ? opened.get(NAMES.output) : null);
    this.annotate(builder, step, span);
    if (speaksForItself(branch)) place.conversation.readInput(piecesOf([opened], 'input'), this.requests);
    if (span.failed && branch.isTop && !branch.hasFailureBeneath) this.reportFailure(builder, step, span, 'The run');
  }

  /** An agent that starts while another is at work is its sub-agent; one that starts afterwards takes over. */
  private readAgent(branch: Branch, outer: Place): void {
    const { span } = branch;
    const name = open(span).attributes.text(NAMES.agent) ?? span.name.replace(/^invoke_agent /, '');
    const { speaker, latestCall } = outer.conversation;
    const interrupts = speaker?.hasWorked && speaker.name !== name && branch.order < speaker.end;
    // OpenLLMetry hangs every agent from the workflow, so only the times tell which call ran it.
    const host = outer.host ?? (interrupts && span.end !== null && span.end <= latestCall.end ? latestCall.call : null);
    const place = host || interrupts ? this.delegate({ ...outer, host }, name) : outer;
    if (place !== outer && span.failed) place.conversation.builder.thread.status = 'failed';
    place.conversation.speaker = { name, end: span.end ?? 0n, hasWorked: false };
    this.places.set(branch, place);
    this.readStep(branch, place, /agent/i.test(name) ? oneLine(name, 80) : `Agent ${oneLine(name, 80)}`);
  }

  private readRound(branch: Branch, place: Place): void {
    const { span, echoes } = branch;
    const { conversation } = place;
    const builder = this.enter(place, span.start);
    const layers = layersOf(branch);
    this.places.set(branch, place);
    if (conversation.speaker) conversation.speaker.hasWorked = true;
    // Within a trace, a user message is no sign that the agent waited: frameworks pass observations that way.
    builder.clock.markWork(builder.clock.now);
    conversation.readInput(piecesOf(layers, 'input'), this.requests);

    const round = builder.round(span.ref, { model: firstIn(layers, NAMES.model)?.string });
    this.annotate(builder, round, span, echoes);
    const counted = [branch, ...echoes].find(({ countsUsage }) => countsUsage);
    if (counted) builder.setUsage(round, usageIn(builder, counted === branch ? layers[0] : open(counted.span)));
    this.enter(place, span.end);
    conversation.readOutput(piecesOf(layers, 'output'), this.requests);
    this.judgeRound(builder, round, span, firstIn(layers, NAMES.finishReason));
  }

  private judgeRound(builder: Builder, round: Round, span: Span, finishReason: Node | null): void {
    if (span.failed) {
      builder.endRound(round, 'failed');
      this.reportFailure(builder, round, span, 'The request');
    } else if (finishReason && TOKEN_LIMIT.test(JSON.stringify(finishReason.value))) {
      const message = 'The response stopped at the token limit, so its end is missing.';
      builder.fault('output-truncated', finishReason, message, { event: round });
    }
  }

  private reportFailure(builder: Builder, event: TraceEvent, { ref }: Span, subject: string): void {
    const node = Node.from(ref);
    const reason = failureOf(node.value);
    const token = refAt(ref, ...(pathIn(node.value, PATHS.status) ?? pathIn(node.value, PATHS.name) ?? []));
    builder.fault('provider-error', token, `${subject} failed${reason ? `: ${quote(reason, 200)}` : ''}.`, { event });
    if (reason) builder.marker(token, 'error', oneLine(reason));
  }

  private readCall(branch: Branch, { name, callId }: ToolFacts, place: Place): void {
    const { span, echoes } = branch;
    const { conversation } = place;
    const builder = this.enter(place, span.start);
    const layers = layersOf(branch);
    const requested = this.requests.inputs.get(callId ?? '');
    const input = firstIn(layers, NAMES.arguments) ?? (requested && Node.from(requested));
    // Only its place ties a span to a request, which is no proof that a failed one asked for it.
    const round = builder.current?.status === 'failed' && !requested ? null : builder.current;
    const call = builder.call(span.ref, { id: callId, name, input, round, expectsResult: false });

    const failed = span.failed || echoes.some((echo) => echo.span.failed);
    const recorded = firstIn(layers, NAMES.result)?.via(readableResult);
    const output = recorded ?? (span.failed ? layers[0].node.via(failureOf) : null);
    const status = failed ? 'error' : span.end !== null || output ? 'ok' : 'unknown';
    builder.finish(call, span.ref, { status, output, durationMs: null });
    this.annotate(builder, call, span, echoes);
    if (callId && !output) this.requests.withoutOutput.set(callId, call);
    conversation.startCall(call, branch.order, span.end ?? 0n);
    this.places.set(branch, { conversation, host: call });
  }
}

/** With no model span beneath it, an agent's own input and output are all that is known of the conversation. */
function speaksForItself({ span, isTop, hasModelBeneath }: Branch): boolean {
  return !hasModelBeneath && (span.role === 'agent' || (span.role === 'chain' && isTop));
}
