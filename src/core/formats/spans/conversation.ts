import type { Builder } from '../../model/builder';
import { bodyOf } from '../../model/body';
import type { Call } from '../../model/events';
import type { Node } from '../../source/node';
import { digestOf } from '../shared/digest';
import type { MessagePart } from './adapter';
import type { RequestedCalls } from './requested-calls';

const MODEL_ROLES = new Set(['assistant', 'model', 'ai']);
const SYSTEM_ROLES = new Set(['system', 'developer']);

/** One agent's messages. Every request repeats the history, so only what it adds is shown. */
export class Conversation {
  /** The agent that speaks at present, and when its span ends. */
  speaker: { name: string; end: bigint; hasWorked: boolean } | null = null;
  /** The call whose span ends last, unless another ran beside it. */
  latestCall: { call: Call | null; end: bigint } = { call: null, end: 0n };
  /** How often each text occurred in the last request. */
  private history = new Map<string, number>();
  private readonly answers = new Set<string>();
  private isNewRun = true;

  constructor(readonly builder: Builder) {}

  /** The prompt that opens a run is shown even if the run before it had the same one. */
  startRun(): void {
    this.speaker = null;
    this.latestCall = { call: null, end: 0n };
    this.isNewRun = true;
  }

  startCall(call: Call, start: bigint, end: bigint): void {
    const latest = this.latestCall;
    this.latestCall = { call: start < latest.end ? null : call, end: end > latest.end ? end : latest.end };
    if (this.speaker) this.speaker.hasWorked = true;
  }

  readInput(parts: readonly MessagePart[], requested: RequestedCalls): void {
    if (parts.length === 0) return;
    const prompt = this.isNewRun && parts.findLast((part) => part.type === 'text' && part.role === 'user');
    const counts = new Map<string, number>();
    for (const part of parts) {
      if (part.type === 'result') this.readResult(part.id, part.node, requested);
      if (part.type !== 'text') continue;
      const mark = digestOf(part.node.value);
      const count = (counts.get(mark) ?? 0) + 1;
      counts.set(mark, count);
      if (part === prompt || count > (this.history.get(mark) ?? 0)) this.show(part.role, part.node, mark);
    }
    this.history = counts;
    this.isNewRun = false;
  }

  readOutput(parts: readonly MessagePart[], requested: RequestedCalls): void {
    const { builder } = this;
    for (const part of parts) {
      const { node } = part;
      if (part.type === 'call') this.readRequest(part, requested);
      else if (part.type === 'result') this.readResult(part.id, node, requested);
      else if (part.type === 'reasoning') {
        builder.reasoning(node, node.string ? node : null, node.string ? undefined : { sealed: 'hidden' });
      } else {
        this.answers.add(digestOf(node.value));
        builder.text(node, node);
      }
    }
  }

  private show(role: string, node: Node, mark: string): void {
    const { builder } = this;
    if (SYSTEM_ROLES.has(role)) builder.marker(node, 'system', 'System prompt', node);
    else if (role === 'tool') builder.note(node, 'Tool result in the request', node);
    else if (!MODEL_ROLES.has(role)) builder.user(node, node);
    else if (!this.answers.has(mark)) builder.text(node, node, 'Assistant, earlier');
  }

  private readRequest({ node, id, name, input }: MessagePart & { type: 'call' }, requested: RequestedCalls): void {
    if (requested.claimSpan(id, name)) {
      if (id && input) requested.inputs.set(id, input.ref());
      return;
    }
    const extra = { uncounted: true, badge: 'no span' };
    const call = this.builder.call(node, { id, name, input, expectsResult: false, extra });
    if (id) requested.withoutOutput.set(id, call);
  }

  private readResult(id: string | null, node: Node, { withoutOutput }: RequestedCalls): void {
    const call = withoutOutput.get(id ?? '');
    if (!call) return;
    withoutOutput.delete(id ?? '');
    if (call.resultRef) call.output = bodyOf(node);
    else this.builder.finish(call, node, { status: 'ok', output: node, durationMs: null });
  }
}
