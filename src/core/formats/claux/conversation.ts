import { groupBy } from '../../lists';
import type { Builder } from '../../model/builder';
import type { Call, Round } from '../../model/events';
import { Node } from '../../source/node';
import { readBlock } from '../dialects/anthropic/blocks';
import { validateOrShow } from '../shared/validate';
import { isResponse } from './plan';
import { readReasoning } from './reasoning';
import { readRound, readSubAgent, roundFinder } from './rounds';
import { messageSchema } from './schemas';
import { callFromEntry, finishFromEntry, joinCopies, noteCopies, statusOfError, timeCall } from './tool-trace';
import type { ToolEntry } from './tool-trace';

/** What is known of the other lists before the messages are read. */
export interface Plan {
  model: string | null;
  rounds: readonly Node[];
  /** For each response, the position of its round. */
  roundOfResponse: readonly (number | undefined)[];
  /** The entries of `tool_trace` by id, in order. Null if the file has no such list. */
  entries: Map<string, ToolEntry[]> | null;
  /** Entries that no message has a call for. */
  unclaimed: readonly ToolEntry[];
  /** Reports of sub-agents, by the id of the call that started them. */
  reports: ReadonlyMap<string | undefined, Node>;
  isCompacted: boolean;
  hasMessages: boolean;
}

/** Weaves the messages, the rounds and the tool trace into one transcript. */
export class Conversation {
  readonly rounds: Round[] = [];
  private position = 0;
  private responses = 0;
  private readonly waiting = new Map<Call, { use: Node; entry: Node | null }>();
  private readonly unclaimedByRound: Map<number, ToolEntry[]>;

  constructor(
    private readonly builder: Builder,
    private readonly plan: Plan,
  ) {
    builder.pairBy({ strict: true });
    const roundOf = roundFinder(plan.rounds);
    this.unclaimedByRound = groupBy(plan.unclaimed, ({ startMs }) => roundOf(startMs));
  }

  read(message: Node): void {
    const { builder, plan } = this;
    const position = this.position++;
    const fromModel = isResponse(message, position, plan.isCompacted);
    if (fromModel) this.startResponse(message);
    if (!validateOrShow(builder, message, messageSchema, 'message')) return;

    const content = message.at('content');
    if (plan.isCompacted && position === 0) builder.marker(message, 'compaction', 'Context compacted', content);
    else if (content.string === undefined) for (const block of content.items()) this.readBlock(block, fromModel);
    else if (fromModel) builder.text(message, content);
    else if (message.at('role').value === 'assistant') builder.marker(message, 'compaction', 'Summary', content);
    else builder.turn.movedOn(builder.user(message, content));
  }

  finish(): void {
    const { builder, plan } = this;
    for (const [call, { entry }] of this.waiting)
      if (entry && call.status === 'pending') finishFromEntry(builder, call, entry);
    this.closeWaiting();
    this.readRoundsUpTo(plan.rounds.length);
    for (const position of [...this.unclaimedByRound.keys()]) this.readUnclaimed(position);
    const roundOf = roundFinder(plan.rounds);
    for (const entry of [...(plan.entries?.values() ?? [])].flat()) {
      builder.current = this.rounds[roundOf(entry.startMs)] ?? null;
      this.readStray(entry);
    }
  }

  private startResponse(message: Node): void {
    const { builder, plan } = this;
    this.closeWaiting();
    const position = plan.roundOfResponse[this.responses++];
    const isTimed = position !== undefined && position >= this.rounds.length;
    if (isTimed) this.readRoundsUpTo(position);
    const round = (isTimed && this.rounds[position]) || builder.round(message, { model: plan.model });
    if (isTimed) round.alsoAt(message.ref());
    builder.turn.movedOn(round);
  }

  private readRoundsUpTo(last: number): void {
    for (let node; this.rounds.length <= last && (node = this.plan.rounds[this.rounds.length]);) {
      this.readUnclaimed(this.rounds.length - 1);
      this.rounds.push(readRound(this.builder, node, this.plan.model));
    }
  }

  private readUnclaimed(position: number): void {
    for (const entry of this.unclaimedByRound.get(position) ?? []) this.readStray(entry);
    this.unclaimedByRound.delete(position);
  }

  private readStray(entry: ToolEntry): void {
    const { builder, plan } = this;
    const node = Node.from(entry.ref);
    if (!entry.isValid) return void builder.marker(node, 'damage', 'Unreadable tool_trace entry');
    const call = callFromEntry(builder, node);
    this.readReport(call, node);
    if (plan.hasMessages && !plan.isCompacted) noteCopies(builder, call, node.at('id').ref(), 'only-listed');
  }

  private readBlock(block: Node, fromModel: boolean): void {
    const { builder } = this;
    const type = block.at('type').value;
    if (type === 'reasoning') return readReasoning(builder, block);
    const answered = builder.findCall(block.at('tool_use_id').string ?? '');
    const event = readBlock(builder, block, fromModel ? 'assistant' : 'user', {
      statusOfError: (content) => statusOfError(content.string ?? '', answered?.durationMs ?? null),
    });
    if (event?.kind !== 'call') return;
    if (type === 'tool_use') this.startCall(event, block);
    else this.joinResult(event, block);
  }

  private startCall(call: Call, use: Node): void {
    const { entries } = this.plan;
    const found = entries?.get(call.callId ?? '')?.shift();
    const entry = found ? Node.from(found.ref) : null;
    this.waiting.set(call, { use, entry });
    if (!entry) return;
    timeCall(this.builder, call, entry);
    this.readReport(call, entry);
  }

  private joinResult(call: Call, result: Node): void {
    const { use, entry } = this.waiting.get(call) ?? {};
    this.waiting.delete(call);
    if (use && entry) joinCopies(this.builder, call, entry, use, result);
    else if (use && this.plan.entries) noteCopies(this.builder, call, use.at('id').ref(), 'not-listed');
  }

  private closeWaiting(): void {
    for (const [call, { use, entry }] of this.waiting) if (entry) joinCopies(this.builder, call, entry, use, null);
    this.waiting.clear();
  }

  private readReport(call: Call, entry: Node): void {
    const report = entry.at('sub_agent').exists ? entry.at('sub_agent') : this.plan.reports.get(call.callId ?? '');
    if (report) readSubAgent(this.builder.subAgent(call, 'Sub-agent'), report, call.at);
  }
}
