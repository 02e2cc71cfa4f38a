import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import { bodyOf } from '../../model/body';
import type { Call, Entry } from '../../model/events';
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
    const prompt =
      this.isNewRun && parts.findLast((part) => part.type === 'text' && /^(?:user|human)$/.test(part.role));
    const counts = new Map<string, number>();
    for (const part of parts) {
      if (part.type === 'result') this.readResult(part, requested);
      if (part.type === 'cut') this.builder.note(part.node, 'Request, cut off by the exporter', part.node);
      if (part.type !== 'text' && part.type !== 'unknown') continue;
      const mark = digestOf(part.node.value);
      const count = (counts.get(mark) ?? 0) + 1;
      counts.set(mark, count);
      if (part !== prompt && count <= (this.history.get(mark) ?? 0)) continue;
      if (part.type === 'text') this.show(part.role, part.node, mark);
      else this.builder.note(part.node, 'Other part of the request');
    }
    if (parts.some(({ type }) => type === 'cut')) for (const [mark, count] of counts) this.history.set(mark, count);
    else this.history = counts;
    this.isNewRun = false;
  }

  readOutput(parts: readonly MessagePart[], requested: RequestedCalls): void {
    const { builder } = this;
    let last: Entry | undefined;
    for (const part of parts) {
      const { type, node } = part;
      if (type === 'call') this.readRequest(part, requested);
      else if (type === 'result') this.readResult(part, requested);
      else if (type === 'compaction') builder.marker(node, type, 'Context compacted', node.at('content'));
      else if (type === 'unknown') builder.unknown(node, oneLine(node.at('type').string ?? 'Unknown part', 60));
      else if (type === 'cut') builder.note(node, 'Response, cut off by the exporter', node);
      else if (type === 'text' || type === 'reasoning') last = this.say(type, node, part.isFragment ? last : undefined);
    }
    // The next request repeats the answer, in its parts or as one text.
    const texts = parts.filter(({ type }) => type === 'text').map(({ node }) => node);
    for (const { value } of texts) this.answers.add(digestOf(value));
    if (texts.length > 1) this.answers.add(digestOf(texts.map(({ string }) => string).join('')));
  }

  private say(kind: 'text' | 'reasoning', node: Node, before: Entry | undefined): Entry {
    const { builder } = this;
    if (before?.kind === kind && before.body && node.string) {
      builder.append(before, node);
      return before;
    }
    if (kind === 'text') return builder.text(node, node);
    return node.string ? builder.reasoning(node, node) : builder.reasoning(node, null, { sealed: 'hidden' });
  }

  private show(role: string, node: Node, mark: string): void {
    const { builder } = this;
    if (SYSTEM_ROLES.has(role)) builder.marker(node, 'system', 'System prompt', node);
    else if (role === 'tool') builder.note(node, 'Tool result in the request', node);
    else if (!MODEL_ROLES.has(role)) builder.user(node, node);
    else if (!this.answers.has(mark)) builder.text(node, node, 'Assistant, earlier');
  }

  private readRequest(
    { node, id, name, input, isHosted }: MessagePart & { type: 'call' },
    requested: RequestedCalls,
  ): void {
    if (requested.claimSpan(id, name)) {
      if (id && input) requested.inputs.set(id, input.ref());
      return;
    }
    // A tool that the provider runs has no span, and its result may have no id.
    const extra = isHosted ? { hosted: true } : { uncounted: true, badge: 'no span' };
    const call = this.builder.call(node, { id, name, input, expectsResult: false, extra });
    if (id || isHosted) requested.withoutOutput.set(id ?? '', call);
  }

  private readResult({ id, node, failed }: MessagePart & { type: 'result' }, { withoutOutput }: RequestedCalls): void {
    const call = withoutOutput.get(id ?? '');
    if (!call) return;
    withoutOutput.delete(id ?? '');
    if (call.resultRef) call.output = bodyOf(node);
    else this.builder.finish(call, node, { status: failed ? 'error' : 'ok', output: node, durationMs: null });
  }
}
