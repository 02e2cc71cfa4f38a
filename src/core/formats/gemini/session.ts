import * as z from 'zod';
import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import type { TraceEvent } from '../../model/events';
import type { Node } from '../../source/node';
import type { ReadContext, RecordReader } from '../format';
import { describeSession } from '../shared/session-facts';
import { validateOrShow } from '../shared/validate';
import { Calls } from './calls';
import { hasOwnWork, isClientReply, isPrompt, isSummary, readNotice, readUserMessage } from './messages';
import { AS, openingText } from './parts';
import { type Response, Responses } from './responses';

interface Message {
  /** Its first row, if it has one of its own. */
  event: TraceEvent | null;
  response?: Response;
}

const messageSchema = z.object({ type: z.string() });
/** Restated messages are written in one go. */
const RESTATING_GAP_MS = 2000;
const SUMMARY = /<(?:state_snapshot|scratchpad)>/;
const HEADER_FIELDS = { sessionId: 'Session', projectHash: 'Project hash', kind: 'Kind', lastUpdated: 'Last updated' };

/** Replays a session's changes. What a change removes stays on view and in the totals, marked as what it is. */
export class Session implements RecordReader {
  private readonly builder: Builder;
  private readonly calls: Calls;
  private readonly responses: Responses;
  private readonly byId = new Map<string, Message>();
  /** The messages that the session now holds, in order. */
  private live: Message[] = [];
  private isSubAgent = false;
  /** Newer versions write the turns that a compaction keeps as new messages, and then remove the old ones. */
  private isRestating = false;
  private restatedAt = 0;

  constructor({ builder, path }: ReadContext) {
    this.builder = builder;
    this.calls = new Calls(builder, path);
    this.responses = new Responses(builder, this.calls);
  }

  record(record: Node): void {
    const { builder } = this;
    builder.clock.now = null;
    if (record.at('$rewindTo').exists) this.rewind(record);
    else if (record.at('$set').exists) this.set(record, record.at('$set'));
    else if (record.at('$patch').exists) this.patch(record, record.at('$patch'));
    else if (record.at('id').exists || record.at('content').exists) this.message(record);
    else if (record.at('sessionId').exists) {
      this.header((key) => record.at(key));
      builder.note(record, 'Session header');
      for (const message of record.at('messages').items()) this.message(message);
    } else builder.unknown(record, oneLine(record.at('type').string ?? 'Record without a type', 60));
  }

  header(field: (key: string) => Node): void {
    const { trace, thread } = this.builder;
    this.calls.sessionId = field('sessionId').string ?? '';
    this.isSubAgent = field('kind').value === 'subagent';
    this.entitle(field('summary'));
    if (!thread.parent) describeSession(trace, { at: (key) => field(String(key)) }, HEADER_FIELDS);
  }

  /** Inserts a message, or adds to the one that has its id. */
  message(node: Node): Message {
    const id = node.at('id').string;
    const known = id === undefined ? undefined : this.byId.get(id);
    this.builder.clock.now = epochMs(node.at('timestamp').value);
    if (known?.response) this.responses.update(known.response, node);
    else if (known?.event) known.event.alsoAt(node.ref());
    const message = known ?? this.insert(node);
    if (!known) this.live.push(message);
    if (id !== undefined) this.byId.set(id, message);
    if (message.response && message === this.live.at(-1)) this.setStatus(message.response);
    return message;
  }

  private insert(node: Node): Message {
    const { builder } = this;
    const type = validateOrShow(builder, node, messageSchema, 'message')?.type;
    if (type === undefined) return { event: null };
    if (this.restates(node, type)) {
      builder.note(node, 'Restated message', node.at('content').via(AS.spokenParts));
      return { event: null };
    }
    if (type === 'gemini' && isClientReply(node)) return { event: builder.note(node, 'Reply written by the CLI') };
    if (type !== 'gemini') this.responses.follow(node, this.live.at(-1)?.response);
    if (type === 'user') return { event: readUserMessage(builder, this.calls, node) };
    if (type !== 'gemini') return { event: readNotice(builder, node, type) };
    const response = this.responses.start(node);
    return { event: response.round, response };
  }

  /** A restatement opens with the session's context or a summary, and has no spend. */
  private restates(node: Node, type: string): boolean {
    const content = node.at('content');
    const now = this.builder.clock.now ?? this.restatedAt;
    if (hasOwnWork(node) || node.at('model').exists || now - this.restatedAt > RESTATING_GAP_MS)
      this.isRestating = false;
    this.restatedAt = now;
    if (type === 'user' && this.builder.current) {
      const isCompaction = isSummary(content);
      if (isCompaction) this.markRewrite(node, content);
      this.isRestating ||= isCompaction || openingText(content.value).startsWith('<session_context>');
    }
    return this.isRestating && (type === 'user' || type === 'gemini');
  }

  /** No end of a turn is recorded: it is an answer with no call, or a sub-agent handing in its task. */
  private setStatus({ round, text }: Response): void {
    const last = round.calls.at(-1);
    this.builder.turn.responded(last ? last.name === 'complete_task' && last.status === 'ok' : text !== null);
  }

  /** A sub-agent's `summary` is its answer, and no title. */
  private entitle(summary: Node): void {
    const { trace, thread } = this.builder;
    if (summary.string && !thread.parent && !this.isSubAgent) trace.title = oneLine(summary.string, 100);
  }

  private set(record: Node, changes: Node): void {
    const { builder } = this;
    this.entitle(changes.at('summary'));
    this.calls.sessionId = changes.at('sessionId').string ?? this.calls.sessionId;
    const messages = changes.at('messages');
    const last = this.live.at(-1)?.event ?? builder.current;
    if (Array.isArray(messages.value)) this.replaceAll(record, messages.items());
    else if (last && !changes.at('summary').exists) last.alsoAt(record.ref());
    else builder.note(record, 'Session updated');
  }

  private replaceAll(record: Node, nodes: Node[]): void {
    const { builder } = this;
    const knownAs = (node: Node): Message | undefined => this.byId.get(node.at('id').string ?? '');
    const kept = new Set(nodes.map(knownAs));
    const dropsTurns = this.live.some((message) => (message.response || !message.event) && !kept.has(message));
    const fresh = nodes.find((node) => !knownAs(node) && isPrompt(node));
    const isRestated = fresh !== undefined && (dropsTurns || SUMMARY.test(openingText(fresh.at('content').value)));
    const { status } = builder.thread;

    this.isRestating = false;
    if (fresh) builder.clock.now = epochMs(fresh.at('timestamp').value);
    if (isRestated) this.markRewrite(record, fresh.at('content'));
    else builder.note(record, 'Message list written anew');
    this.live = nodes.map((node) => {
      // A compaction restates the turns that it keeps, under new ids and without their tokens.
      if (hasOwnWork(node) || (!isRestated && !knownAs(node) && !node.at('content', 0, 'functionResponse').exists))
        return this.message(node);
      const message = knownAs(node) ?? { event: null };
      this.byId.set(node.at('id').string ?? '', message);
      return message;
    });
    if (isRestated) builder.turn.stated(status);
  }

  /** Changes the content of messages, and removes some. What the model was first shown stays on view. */
  private patch(record: Node, patch: Node): void {
    const removed = new Set(
      patch
        .at('removeIds')
        .items()
        .map(({ string }) => this.byId.get(string ?? '')),
    );
    const updates = [patch, ...patch.at('updates').items()].map((update) => update.at('content'));
    // A sub-agent's summary takes the place of its first message.
    const summary = removed.size > 0 && !this.isRestating ? updates.find(isSummary) : undefined;
    const keptCount = this.live.findLastIndex((message) => !removed.has(message)) + 1;
    if (summary) this.markRewrite(record, summary);
    else this.rewindFrom(record, keptCount, 'History edited');
    this.live = this.live.filter((message) => !removed.has(message));
    this.isRestating = false;
  }

  private markRewrite(record: Node, opening: Node): void {
    const { builder } = this;
    const content = opening.via(AS.spokenParts);
    if (SUMMARY.test(openingText(content.value))) {
      builder.marker(record, 'compaction', 'Context compacted', content);
      builder.trace.usageIsLowerBound = true;
      builder.trace.usageNotes.add('The requests that wrote a compaction summary are not recorded.');
    } else builder.marker(record, 'compaction', 'History rewritten');
  }

  private rewind(record: Node): void {
    const target = this.byId.get(record.at('$rewindTo').string ?? '');
    // Gemini CLI removes every message if it doesn't know the id.
    this.rewindFrom(record, target ? Math.max(0, this.live.lastIndexOf(target)) : 0, 'Notices removed');
    this.isRestating = false;
  }

  /** The CLI drops its own notices from the history in the same way, which is no rewind and gets `otherLabel`. */
  private rewindFrom(record: Node, keptCount: number, otherLabel: string): void {
    const { builder, live } = this;
    const removed = live.splice(keptCount);
    const first = removed.find(({ event }) => event)?.event;
    if (!removed.some(({ event }) => event?.kind === 'user' || event?.kind === 'round' || !event)) {
      builder.note(record, otherLabel);
      return;
    }
    if (first) builder.rewind(first);
    builder.marker(record, 'rewind', live.length > 0 ? 'Rewound to an earlier message' : 'Rewound to the start');
  }
}
