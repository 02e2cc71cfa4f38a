import * as z from 'zod';
import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import { alsoAt, type TraceEvent } from '../../model/events';
import type { Node } from '../../source/node';
import type { ReadContext, RecordReader } from '../format';
import { describeSession } from '../shared/session-facts';
import { validateOrShow } from '../shared/validate';
import { Calls } from './calls';
import { isPrompt, readNotice, readUserMessage } from './messages';
import { AS, openingText } from './parts';
import { type Response, Responses } from './responses';

interface Message {
  /** Its first row, if it has one of its own. */
  event: TraceEvent | null;
  response?: Response;
}

const messageSchema = z.object({ type: z.string() });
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
    else if (record.at('id').exists || record.at('content').exists) this.message(record);
    else if (record.at('sessionId').exists) {
      this.header((key) => record.at(key));
      builder.note(record, 'Session header');
      for (const message of record.at('messages').items()) this.message(message);
    } else builder.note(record, oneLine(record.at('type').string ?? 'Record without a type', 60));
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
    else if (known?.event) alsoAt(known.event, node.ref());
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
    if (type === 'user') return { event: readUserMessage(builder, this.calls, node) };
    if (type !== 'gemini') return { event: readNotice(builder, node, type) };
    const response = this.responses.start(node);
    return { event: response.round, response };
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
    else if (last && !changes.at('summary').exists) alsoAt(last, record.ref());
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

    if (isRestated) this.markRewrite(record, fresh);
    else builder.note(record, 'Message list written anew');
    this.live = nodes.map((node) => {
      // A compaction restates the turns that it keeps, under new ids and without their tokens.
      const hasOwnWork = node.at('tokens').exists || node.at('toolCalls').items().length > 0;
      if (hasOwnWork || (!isRestated && !knownAs(node) && !node.at('content', 0, 'functionResponse').exists))
        return this.message(node);
      const message = knownAs(node) ?? { event: null };
      this.byId.set(node.at('id').string ?? '', message);
      return message;
    });
    if (isRestated) builder.turn.stated(status);
  }

  private markRewrite(record: Node, first: Node): void {
    const { builder } = this;
    const content = first.at('content').via(AS.spokenParts);
    builder.clock.now = epochMs(first.at('timestamp').value);
    if (SUMMARY.test(openingText(content.value))) {
      builder.marker(record, 'compaction', 'Context compacted', content);
      builder.trace.usageIsLowerBound = true;
      builder.trace.usageNotes.add('The requests that wrote a compaction summary are not recorded.');
    } else builder.marker(record, 'compaction', 'History rewritten');
  }

  private rewind(record: Node): void {
    const { builder, live } = this;
    const target = this.byId.get(record.at('$rewindTo').string ?? '');
    // Gemini CLI removes every message if it doesn't know the id.
    const removed = live.splice(target ? Math.max(0, live.lastIndexOf(target)) : 0);
    const first = removed.find(({ event }) => event)?.event;
    if (first) builder.rewind(first);
    builder.marker(record, 'rewind', live.length > 0 ? 'Rewound to an earlier message' : 'Rewound to the start');
  }
}
