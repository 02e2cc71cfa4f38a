import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import { amend, type Call, type TraceEvent } from '../../model/events';
import { Node } from '../../source/node';
import { layered, type MessagePart, type OpenSpan, type Side, type SpanAdapter } from './adapter';
import { Conversation } from './conversation';
import { endRound, noteFailure } from './endings';
import { millisecondsBetween } from './exact';
import { partsOf } from './messages';
import { RequestedCalls } from './requested-calls';
import { readResult } from './results';
import { detailOf, reopen, type Span, type ToolFacts, usageIn } from './span';
import { type Branch, byOrder, type Tree } from './tree';

/** Where the spans beneath a span are shown. */
interface Scope {
  conversation: Conversation;
  host: Call | null;
  /** The agent at work inside `host`, where it has no span of its own. */
  guest?: Scope;
}

/** More layers of instrumentation than this around one request add nothing. */
const MAX_LAYERS = 4;

function messagesOf(span: OpenSpan, side: Side): MessagePart[] {
  const parts = span.messages?.(side) ?? [];
  return parts.length > 0 ? parts : partsOf(span.get(side), side);
}

/** Turns one run's tree into events. */
export class Transcript {
  /** By the branch's number. */
  private readonly scopes: Scope[];
  private readonly requested: RequestedCalls;
  private readonly top: Scope;

  constructor(
    private readonly tree: Tree,
    private readonly adapter: SpanAdapter,
    main: Conversation,
    /** The moment that the clock counts from. */
    private readonly origin: bigint | null,
  ) {
    this.top = { conversation: main, host: null };
    this.scopes = tree.branches.map(() => this.top);
    this.requested = new RequestedCalls(tree.branches);
  }

  /** The spans that are folded away come last, so that they don't break up the conversation. */
  write(): void {
    const { branches, repeats } = this.tree;
    const folded: Branch[] = [];
    const endings = branches.filter(speaksForItself).map((ended) => {
      const { end } = ended.span;
      return { ended, order: end !== null && end > ended.order ? end : ended.order };
    });
    for (const moment of [...branches, ...endings].sort(byOrder)) {
      if ('ended' in moment) this.end(moment.ended);
      else if (!this.start(moment)) folded.push(moment);
    }
    for (const branch of folded) this.fold(branch.span, this.scopeOf(branch), branch.span.name);
    for (const span of repeats) this.fold(span, this.top, `${span.name} (exported again later)`);
  }

  private open(span: Span): OpenSpan {
    return reopen(this.adapter, span);
  }

  private openLayers({ span, echoes }: Branch): OpenSpan {
    return layered(
      this.open(span),
      echoes.slice(0, MAX_LAYERS).map((echo) => this.open(echo.span)),
    );
  }

  private scopeOf(branch: Branch | null): Scope {
    return (branch && this.scopes[branch.number]) ?? this.top;
  }

  private enter({ conversation: { builder }, host }: Scope, time: bigint | null): Builder {
    builder.host = host;
    builder.clock.now = millisecondsBetween(this.origin, time);
    return builder;
  }

  /** False for a span that gets no row of its own here. */
  private start(branch: Branch): boolean {
    const { span, echoOf } = branch;
    const scope = this.scopeOf(branch.parent);
    this.scopes[branch.number] = span.tool && echoOf ? this.scopeOf(echoOf) : scope;
    const isRound = span.role === 'model' && branch.innerModels === 0;
    if (branch.countsUsage && !isRound && !(span.role === 'model' && echoOf)) {
      const { builder } = scope.conversation;
      builder.addUsage(usageIn(builder, this.open(span)));
    }
    if (echoOf) return true;
    if (isRound) this.readRound(branch, scope.host ? (scope.guest ??= this.delegate(scope, scope.host.name)) : scope);
    else if (span.tool) this.readCall(branch, span.tool, scope);
    else if (span.role === 'agent') this.readAgent(branch, scope);
    else if (span.role === 'step' || (branch.isTop && span.role !== 'other')) this.readStep(branch, scope, span.name);
    else return false;
    return true;
  }

  private end(branch: Branch): void {
    const scope = this.scopeOf(branch);
    this.enter(scope, branch.span.end);
    scope.conversation.readOutput(messagesOf(this.open(branch.span), 'output'), this.requested);
  }

  private delegate({ conversation, host }: Scope, name: string): Scope {
    const builder = conversation.builder.subAgent(host, oneLine(name, 80));
    builder.turn.ended('completed');
    return { conversation: new Conversation(builder), host: null };
  }

  private annotate(builder: Builder, event: TraceEvent, span: Span, echoes: readonly Branch[] = []): void {
    const durationMs = millisecondsBetween(span.start, span.end);
    builder.clock.time(event, { durationMs, basis: 'measured', ref: span.endRef });
    amend(event, { describe: detailOf(this.adapter, span) });
    if (span.updateRef) event.alsoAt(span.updateRef);
    for (const echo of echoes) event.alsoAt(echo.span.ref);
    if (span.failure !== null && (event.kind === 'step' || event.kind === 'note')) amend(event, { badge: 'failed' });
  }

  private fold(span: Span, scope: Scope, label: string): void {
    const builder = this.enter(scope, span.start);
    this.annotate(builder, builder.note(span.ref, label), span);
  }

  private readStep(branch: Branch, scope: Scope, label: string): void {
    const { span } = branch;
    const builder = this.enter(scope, span.start);
    const open = this.open(span);
    // Some agents put each of the person's requests into one trace, as a root of its own.
    if (span.role === 'agent' && span.parentId === null) builder.clock.markWait();
    const step = builder.step(span.ref, label, span.role === 'step' ? open.get('output') : null);
    this.annotate(builder, step, span);
    if (speaksForItself(branch)) scope.conversation.readInput(messagesOf(open, 'input'), this.requested);
    if (span.failure !== null && branch.isTop && !branch.hasFailureBeneath) noteFailure(builder, step, span, open);
  }

  /** An agent that starts while another is at work is its sub-agent; one that starts afterwards takes over. */
  private readAgent(branch: Branch, outer: Scope): void {
    const { span } = branch;
    const name = this.open(span).get('agent')?.string ?? span.name;
    const { speaker, latestCall } = outer.conversation;
    const interrupts = speaker?.hasWorked && speaker.name !== name && branch.order < speaker.end;
    // OpenLLMetry hangs every agent from the workflow, so only the times tell which call ran it.
    const host = outer.host ?? (interrupts && span.end !== null && span.end <= latestCall.end ? latestCall.call : null);
    const scope = host || interrupts ? this.delegate({ ...outer, host }, name) : outer;
    if (scope !== outer && span.failure !== null) scope.conversation.builder.turn.ended('failed');
    scope.conversation.speaker = { name, end: span.end ?? 0n, hasWorked: false };
    this.scopes[branch.number] = scope;
    this.readStep(branch, scope, /agent/i.test(name) ? oneLine(name, 80) : `Agent ${oneLine(name, 80)}`);
  }

  private readRound(branch: Branch, scope: Scope): void {
    const { span, echoes } = branch;
    const { conversation } = scope;
    const builder = this.enter(scope, span.start);
    const layers = this.openLayers(branch);
    this.scopes[branch.number] = scope;
    if (conversation.speaker) conversation.speaker.hasWorked = true;
    // Within a trace, a user message is no sign that the agent waited: frameworks pass observations that way.
    builder.clock.markWork(builder.clock.now);
    conversation.readInput(messagesOf(layers, 'input'), this.requested);

    const round = builder.round(span.ref, { model: layers.get('model')?.string });
    this.annotate(builder, round, span, echoes);
    const request = (layers.get('input') ?? layers.get('history'))?.ref();
    if (request) amend(round, { request, instructions: layers.get('instructions')?.ref() });
    if ([branch, ...echoes].some(({ countsUsage }) => countsUsage)) builder.setUsage(round, usageIn(builder, layers));
    this.enter(scope, span.end);
    const output = messagesOf(layers, 'output');
    conversation.readOutput(output, this.requested);
    endRound(builder, round, span, layers, output);
  }

  private readCall(branch: Branch, { name, callId }: ToolFacts, scope: Scope): void {
    const { span, echoes } = branch;
    const { conversation } = scope;
    const builder = this.enter(scope, span.start);
    const layers = this.openLayers(branch);
    const asked = this.requested.takeInput(callId);
    const recorded = layers.get('arguments');
    // Python's own spelling of a dictionary is no JSON, so the request tells the arguments better.
    const input = asked && (!recorded || recorded.string?.startsWith("{'")) ? Node.from(asked) : recorded;
    // A call goes with the latest round, unless that failed without asking for it.
    const round = builder.current?.status === 'failed' && !asked ? null : builder.current;
    const call = builder.call(span.ref, { id: callId, name, input, round, expectsResult: false });

    const stored = layers.get('result');
    const result = stored && readResult(stored);
    const failed = layers.failed || result?.failed;
    const output = result?.output ?? (failed ? layers.get('error') : null);
    const status = layers.isDenied ? 'denied' : failed ? 'error' : span.end !== null || output ? 'ok' : 'unknown';
    builder.finish(call, span.ref, { status, output, durationMs: null });
    this.annotate(builder, call, span, echoes);
    if (callId && !output) this.requested.withoutOutput.set(callId, call);
    conversation.startCall(call, branch.order, span.end ?? 0n);
    this.scopes[branch.number] = { conversation, host: call };
  }
}

/** With no model span beneath it, an agent's own input and output are all that is known of the conversation. */
function speaksForItself({ span, isTop, hasModelBeneath }: Branch): boolean {
  return !hasModelBeneath && (span.role === 'agent' || (span.role === 'chain' && isTop));
}
