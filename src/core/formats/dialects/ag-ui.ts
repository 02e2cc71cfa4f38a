// The AG-UI protocol: the events that an agent sends to a page, and the messages that the page sends back.
import { oneLine } from '../../display/text';
import { epochMs } from '../../model/clock';
import { Node, type Ref, stringAt, valueAt } from '../../source/node';
import type { RecordKind } from './dialect';
import { frameworkDialect, type Reader, type Reply, Steps } from './steps';

const PROSE = /^(TEXT|REASONING|THINKING_TEXT)_MESSAGE_(START|CONTENT|CHUNK|END)$/;
const BOOKKEEPING = /^(?:(?:STATE|ACTIVITY|STEP)_[A-Z]+|MESSAGES_SNAPSHOT|RAW|CUSTOM|REASONING_ENCRYPTED_VALUE)$/;
const BRACKET = /^(?:(?:REASONING|THINKING)_(?:START|END)|TOOL_CALL_END)$/;

function isOwn(value: unknown): boolean {
  const has = (key: string): boolean =>
    stringAt(value, key) !== undefined || stringAt(value, snakeCase(key)) !== undefined;
  const type = stringAt(value, 'type');
  if (type === undefined) return stringAt(value, 'toolCalls', 0, 'function', 'name') !== undefined && has('id');
  return (
    (type === 'RUN_STARTED' && has('threadId')) ||
    (PROSE.test(type) && has('messageId')) ||
    (type === 'TOOL_CALL_START' && has('toolCallName'))
  );
}

/** Every event asks for the same few. */
const snakeCases: Partial<Record<string, string>> = {};

function snakeCase(key: string): string {
  return (snakeCases[key] ??= key.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`));
}

/** Python's events have their fields' own names when they are logged without the encoder. */
function field(node: Node, key: string): Node {
  return node.at(valueAt(node.value, key) === undefined ? snakeCase(key) : key);
}

class AgUiReader extends Steps implements Reader {
  private readonly subAgents = new Map<unknown, AgUiReader>();
  /** The ids of the messages shown, which each later request repeats. */
  private readonly shown = new Set<unknown>();
  /** A chunk may leave out the id of the text or call that it carries on. */
  private textId: unknown;
  private speaker: string | undefined;
  /** The latest snapshot, which is read only if its run streams nothing. */
  private snapshot: Ref | null = null;
  private hasStreamed = false;

  kindOf(record: Node): RecordKind {
    return record.at('role').exists && !record.at('type').exists ? 'message' : 'event';
  }

  message(message: Node): void {
    const { builder } = this;
    const [id, role, content] = [message.at('id').value, message.at('role').string, message.at('content')];
    const calls = field(message, 'toolCalls').items();
    const isShown =
      role === 'tool' ? builder.findCall(field(message, 'toolCallId').string)?.resultRef : id && this.shown.has(id);
    this.shown.add(id);
    // The page may give a streamed call a message id of its own.
    if (isShown || calls.some((call) => builder.findCall(call.at('id').string)?.resultRef === null)) return;
    if (role === 'user') {
      builder.turn.resultsNotRecorded();
      this.prompt(message, content);
    } else if (role === 'system' || role === 'developer') this.system(message, content);
    else if (role === 'tool') this.toolResult(message);
    else if (role === 'assistant' || role === 'reasoning') {
      const reply = this.reply ?? this.begin(message, 'excerpt');
      reply.say(role === 'reasoning' ? role : 'text', message, content);
      for (const call of calls)
        reply.call(call, call.at('id'), call.at('function', 'name'), call.at('function', 'arguments'));
      if (role === 'assistant') this.close();
    } else if (role === 'activity') builder.note(message, role);
    else if (message.value !== undefined) builder.unknown(message, 'Unknown message');
  }

  event(event: Node): void {
    if (event.value === undefined) return;
    const type = event.at('type').string ?? 'Unknown record';
    const agent =
      type === 'SUBAGENT_STARTED' ? this.startSubAgent(event) : this.subAgents.get(field(event, 'subagentRunId').value);
    (agent ?? this).read(event, type);
  }

  private read(event: Node, type: string): void {
    const { builder } = this;
    builder.clock.now = epochMs(event.at('timestamp').value);
    const [, prose] = PROSE.exec(type) ?? [];
    const request = type === 'RUN_STARTED' ? event.at('input') : event;
    if (prose) this.prose(event, prose === 'TEXT' ? 'text' : 'reasoning');
    else if (/^TOOL_CALL_(?:START|ARGS|CHUNK)$/.test(type)) this.callPiece(event, type === 'TOOL_CALL_START');
    else if (type === 'TOOL_CALL_RESULT') this.toolResult(event);
    else if (/^(?:RUN|SUBAGENT)_(?:FINISHED|ERROR)$/.test(type)) this.finish(event, type.endsWith('ERROR'));
    else if (BOOKKEEPING.test(type)) {
      const note = builder.note(event, oneLine(event.first('stepName', 'name').string ?? type, 60));
      if (type === 'MESSAGES_SNAPSHOT') this.snapshot = note.ref;
    } else if (type.endsWith('_STARTED') || request.at('messages').exists) this.start(event, request);
    else if (!BRACKET.test(type)) builder.unknown(event, oneLine(type, 60));
  }

  private start(event: Node, request: Node): void {
    const { builder, reply } = this;
    if (reply?.round.status === 'open') {
      const { round } = reply;
      builder.streamFault(
        'stream-incomplete',
        round.ref,
        'Another run starts before this one has finished or failed.',
        { event: round },
      );
      builder.turn.responseEnded(round, 'cut-off');
      this.reply = null;
    }
    builder.note(event, 'Run started');
    builder.pairBy({ allowsOrphans: true });
    for (const message of request.at('messages').items()) this.message(message);
    this.close();
    this.spend([]);
    this.hasStreamed = false;
    builder.turn.stated('unknown');
  }

  private startSubAgent(event: Node): AgUiReader {
    const id = field(event, 'subagentRunId').value;
    const { builder } = this.subAgents.get(field(event, 'parentSubagentRunId').value) ?? this;
    const call = builder.findCall(field(event, 'parentToolCallId').string) ?? null;
    const agent = this.subAgents.get(id) ?? new AgUiReader(builder.subAgent(call, event.at('name').string ?? 'agent'));
    if (id !== undefined) this.subAgents.set(id, agent);
    return agent;
  }

  /** Rounds are not marked: one lasts until a result comes. */
  private streaming(event: Node): Reply {
    this.hasStreamed = true;
    return this.reply ?? this.begin(event, 'stream');
  }

  private prose(event: Node, kind: 'text' | 'reasoning'): void {
    const [id, piece] = [field(event, 'messageId').value ?? this.textId, event.at('delta')];
    this.speaker = event.at('role').string ?? (id === this.textId ? this.speaker : undefined);
    this.shown.add((this.textId = id));
    if (!piece.string) return;
    if (this.speaker === 'user') this.typed(event, piece);
    else this.streaming(event).append(kind, id, event, piece);
  }

  /** A replayed thread streams the person's words too. */
  private typed(event: Node, piece: Node): void {
    const { builder } = this;
    const last = builder.trace.events.at(-1);
    this.close();
    builder.append(last?.kind === 'user' ? last : builder.user(event, null), piece);
  }

  private callPiece(event: Node, isStart: boolean): void {
    const { builder } = this;
    const [id, name] = [field(event, 'toolCallId'), field(event, 'toolCallName')];
    const known = id.exists ? builder.findCall(id.string) : this.reply?.round.calls.at(-1);
    // A run that resumes after an approval may tell the call again.
    if (known && !known.resultRef && known.round?.status === 'completed' && !this.hasStreamed) return;
    const reply = this.streaming(event);
    let call = known ?? reply.round.calls.findLast(({ callId }) => callId === null);
    if (isStart || (!known && name.exists)) call = reply.call(event, id, name, null);
    else if (!call) {
      call = builder.call(event, { id, name: '(unnamed)' });
      const message = 'These arguments belong to no call: the event that names the tool never came.';
      builder.streamFault('stream-order', event, message, { event: call });
    }
    this.shown.add(field(event, 'parentMessageId').value);
    builder.append(call, event.at('delta'));
  }

  private toolResult(node: Node): void {
    const error = node.at('error');
    const output = error.string ? error : node.at('content');
    this.result(node, field(node, 'toolCallId'), { status: error.string ? 'error' : 'ok', output });
    if (this.reply?.round.calls.every((call) => call.resultRef)) this.endReply();
  }

  private endReply(): void {
    this.reply?.checkFragments();
    this.close();
  }

  private finish(event: Node, hasFailed: boolean): void {
    const { builder, snapshot } = this;
    const outcome = event.at('outcome', 'type').string ?? event.at('outcome').string;
    if (snapshot && !this.hasStreamed)
      for (const message of Node.from(snapshot).at('messages').items()) this.message(message);
    this.snapshot = null;
    builder.clock.markWork(builder.clock.now);
    if (hasFailed) this.fail(event, event.at('message'));
    else if (outcome === 'cancelled') this.interrupt(event);
    else {
      this.endReply();
      if (event.at('result').exists) builder.step(event, 'Result of the run', event.at('result'));
      const isWaiting = outcome === 'interrupt' || outcome === 'suspended';
      if (isWaiting) builder.marker(event, 'info', 'Waiting for the person', event.at('outcome', 'interrupts'));
      // The page runs the tools that are left.
      builder.turn.resultsNotRecorded();
      builder.turn.stated(isWaiting ? 'unknown' : 'completed');
      builder.saw.failures.add(null);
    }
    const usages = event.at('usage').items();
    for (const usage of usages) if (usage.at('model').string) builder.trace.models.add(usage.at('model').string ?? '');
    this.spend(
      usages.map((usage) => ({
        inputTokens: this.amount(field(usage, 'inputTokens')),
        outputTokens: this.amount(field(usage, 'outputTokens')),
        cacheReadTokens: this.amount(field(usage, 'cachedInputTokens')),
        cacheWriteTokens: this.amount(field(usage, 'cacheWriteInputTokens')),
      })),
      usages[0]?.at('model').string,
    );
  }
}

export const agUiDialect = frameworkDialect({
  isOwn,
  isFromModel: (message) => /^(?:assistant|reasoning)$/.test(message.at('role').string ?? ''),
  open: (builder) => new AgUiReader(builder),
});
