import * as z from 'zod';
import { formatCount } from '../../../display/units';
import type { Builder } from '../../../model/builder';
import { amend, type Call, type Entry } from '../../../model/events';
import { asString, type Node, valueAt } from '../../../source/node';
import { numberOf } from '../../../source/json';
import { contentSchema, readBlock } from '../anthropic/blocks';
import { validateOrShow } from '../../shared/validate';
import { readFileReport } from './file-changes';
import { Responses } from './responses';
import { BackgroundTasks } from './background';
import { detailOf, outcomeOf } from './results';
import { agentName, type Fields, fieldsOf } from './records';
import { AS, hasPreamble, isPromptBlock, kindOf, type TextKind } from './user-text';

/** Checked by hand for speed; the schema only words the fault. */
const messageSchema = z.object({ message: z.object({ content: contentSchema }) });

export interface AgentListener {
  called(agent: Agent, call: Call): void;
  /** `call` is null for a result that was written first. */
  resultRead(agent: Agent, callId: string, call: Call | null, detail: Fields): void;
}

/** One agent's messages, which Claude Code spells the same way in its logs and on its standard output. */
export class Agent {
  readonly responses: Responses;
  /** What the person began each turn with, by the record that it continues from. */
  private readonly turns = new Map<string, Entry>();
  /** A compaction whose summary has not come yet. */
  private boundary: Entry | null = null;
  /** A compaction on request whose command has not come yet. */
  private untimed: Entry | null = null;

  constructor(
    readonly builder: Builder,
    private readonly listener: AgentListener,
    readonly tasks = new BackgroundTasks(),
  ) {
    this.responses = new Responses(builder, (call) => listener.called(this, call));
  }

  /** A sub-agent whose records are in the same file. */
  spawn(call: Call | null): Agent {
    return new Agent(this.builder.subAgent(call, agentName(call)), this.listener, this.tasks);
  }

  /** A `user` or `assistant` record. */
  readMessage(record: Node, fields: Fields): void {
    const body = fieldsOf(fields.message);
    if (typeof body.content !== 'string' && !Array.isArray(body.content)) {
      validateOrShow(this.builder, record, messageSchema, `${asString(fields.type)} record`);
      return;
    }
    if (fields.type === 'assistant') {
      this.boundary = null;
      this.responses.read(record, fields, body);
      return;
    }
    this.responses.requestAt = this.builder.clock.now;
    if (fields.isCompactSummary === true || (this.boundary && fields.isSynthetic === true)) {
      this.readSummary(record, record.at('message', 'content'));
    } else this.readContent(record, fields, record.at('message', 'content'));
  }

  /** A prompt or a notification that arrived while the agent worked. */
  readQueued(record: Node, { isMeta, origin }: Fields, content: Node): void {
    const { clock } = this.builder;
    clock.markWork(clock.now);
    this.readContent(record, { isMeta, origin }, content, true);
  }

  /** `about` is the boundary's metadata, which is written when the compaction ends. */
  compact(record: Node, about: Fields = {}): Entry {
    const { builder } = this;
    const { clock } = builder;
    const { trigger } = about;
    const durationMs = numberOf(about.durationMs ?? about.duration_ms);
    const tokens = numberOf(about.preTokens ?? about.pre_tokens);
    const how = trigger === 'auto' ? ' automatically' : trigger === 'manual' ? ' on request' : '';
    const size = tokens !== undefined ? ` at ${formatCount(tokens)} tokens` : '';
    const marker = builder.marker(record, 'compaction', `Context compacted${how}${size}`);
    if (how) builder.saw.compaction(record.at('subtype'), marker, trigger === 'auto');
    // One that keeps the latest messages may keep a call whose result is still to come.
    if (!(about.preservedSegment ?? about.preserved_segment ?? about.preservedMessages ?? about.preserved_messages))
      builder.turn.compacted(marker);
    const { now, lastWorkAt } = clock;
    if (durationMs !== undefined) {
      clock.now = now && now - durationMs;
      if (trigger === 'manual' && !builder.thread.parent) clock.markWait();
      clock.time(marker, { at: clock.now, durationMs, basis: 'measured' });
      clock.now = now;
    } else if (trigger === 'auto' && now !== null && lastWorkAt !== null) {
      clock.time(marker, { at: lastWorkAt, durationMs: now - lastWorkAt, basis: 'elapsed' });
    }
    this.untimed = marker.durationMs === null ? marker : null;
    return (this.boundary = marker);
  }

  /** `/compact` is logged after its compaction, but with the time at which it was typed. */
  private timeCompactionFrom({ at }: Entry): void {
    const marker = this.untimed;
    this.untimed = null;
    if (marker?.at && at !== null && at < marker.at)
      this.builder.clock.time(marker, { at, durationMs: marker.at - at, basis: 'elapsed' });
  }

  /** A command of the client's own, or its output, in a `system` record. */
  readLocalCommand(record: Node, text: Node): void {
    const kind = kindOf(text.string ?? '');
    this.readAside(record, {}, text, kind === 'prompt' ? 'output' : kind);
  }

  private readSummary(record: Node, content: Node): void {
    const marker = this.boundary ?? this.compact(record);
    this.builder.replace(marker, content);
    marker.alsoAt(record.ref());
    this.boundary = null;
  }

  private readContent(record: Node, fields: Fields, content: Node, isQueued = false): void {
    if (content.string !== undefined) {
      const kind = kindIn(fields, content.string);
      if (kind !== 'prompt') return this.readAside(record, fields, content, kind);
      if (!hasPreamble(content.string)) return this.readPrompt(record, fields, content, isQueued);
      this.builder.note(content, 'Injected context', content.via(AS.preamble));
      return this.readPrompt(record, fields, content.via(AS.withoutPreamble), isQueued);
    }
    const blocks = content.items();
    let isTyped = false;
    let hasResults = false;
    for (const block of blocks) {
      const { type, text, tool_use_id: callId } = fieldsOf(block.value);
      if (type === 'tool_result' && typeof callId === 'string') {
        this.readResult(record, block, callId, fields);
        hasResults = true;
      } else if (type === 'text' && typeof text === 'string') {
        const kind = kindIn(fields, text);
        if (kind !== 'prompt') this.readAside(block, fields, block.at('text'), kind);
        else if (hasPreamble(text)) this.builder.note(block, 'Injected context', block.via(AS.preamble));
        isTyped ||= kind === 'prompt';
      } else if (!isPromptBlock(block.value)) readBlock(this.builder, block, 'user');
      else if (fields.isMeta === true) this.builder.note(block, 'Injected image', block);
      else isTyped = true;
    }
    if (isTyped) this.readPrompt(record, fields, content.via(AS.promptBlocks), isQueued || hasResults);
    if (blocks.length === 0) this.builder.note(record, 'Empty message');
  }

  private readPrompt(record: Node, fields: Fields, content: Node, isMidTurn: boolean): void {
    const { builder } = this;
    if (isMidTurn) builder.user(record, content, 'User (during the turn)');
    else {
      const fork = this.rewindIfForked(record, fields);
      // The builder takes an open call for work in progress, but here its process has ended.
      if (builder.turn.hasOpenCalls && !builder.thread.parent) builder.clock.markWait();
      const prompt = builder.user(record, content);
      if (fork !== null) this.turns.set(fork, prompt);
      builder.turn.movedOn(prompt);
    }
    builder.turn.working();
  }

  /** Parallel calls and hooks fork the tree all the time. Only a second turn under one parent is a rewind. */
  private rewindIfForked(record: Node, { parentUuid, sessionId, isSidechain }: Fields): string | null {
    // Nobody rewinds a sub-agent: a second root in its log is a new task.
    const fork = parentUuid === null && isSidechain !== true ? sessionId : parentUuid;
    if (typeof fork !== 'string') return null;
    const earlier = this.turns.get(fork);
    const { builder } = this;
    // A command that the model never answered, such as /exit, is not what the person went back on.
    if (earlier && (earlier.kind === 'user' || (builder.current?.id ?? -1) > earlier.id)) {
      if (!earlier.abandoned) builder.rewind(earlier);
      builder.marker(record.at('parentUuid'), 'rewind', 'Rewound: the conversation goes on from an earlier point');
    }
    return fork;
  }

  private readAside(origin: Node, fields: Fields, text: Node, kind: Exclude<TextKind, 'prompt'>): void {
    const { builder } = this;
    switch (kind) {
      case 'command':
      case 'shell': {
        const fork = this.rewindIfForked(origin, fields);
        const label = kind === 'shell' ? 'Shell command' : 'Slash command';
        const marker = builder.marker(origin, 'command', label, text.via(AS.commandLine));
        if (fork !== null) this.turns.set(fork, marker);
        this.timeCompactionFrom(marker);
        return;
      }
      case 'output': {
        const output = text.via(AS.commandOutput);
        if (output.string) builder.marker(origin, 'info', 'Command output', output);
        else builder.note(origin, 'Command output');
        return;
      }
      case 'interruption':
        builder.marker(origin, 'interruption', 'Interrupted by the user');
        builder.clock.markWork(builder.clock.now);
        builder.turn.ended('interrupted');
        return;
      case 'notification':
        builder.marker(origin, 'notification', 'Notification', text.via(AS.notificationText));
        this.tasks.readNotifications(builder, text.string ?? '');
        return;
      case 'context':
        builder.note(origin, /^<ide_/.test(text.string ?? '') ? 'Editor context' : 'Injected context', text);
    }
  }

  private readResult(record: Node, block: Node, callId: string, fields: Fields): void {
    const { builder, responses } = this;
    const { repeatedCalls } = responses;
    const asked = builder.findCall(callId);
    if (asked?.resultRef && repeatedCalls.delete(callId)) return void builder.note(block, 'Replayed result');
    const blockFields = fieldsOf(block.value);
    const detail = detailOf(fields, blockFields, asked);
    const outcome = outcomeOf(fields, blockFields, detail, asked?.status === 'denied');
    const { status, durationMs, badge, goesOn } = outcome;
    const call = builder.result(block, block.at('tool_use_id'), { status, output: block.at('content'), durationMs });
    if (call && badge) amend(call, { badge });
    if (call && outcome.notAsked) amend(call, { notAsked: true });
    if (call && detail.structuredPatch) readFileReport(call, record);
    if (call && !goesOn) builder.turn.subAgentEnded(call, status === 'ok' ? 'completed' : 'interrupted');
    if (call) this.tasks.readResult(builder, call, outcome, detail);
    if (builder.thread.status !== 'interrupted') builder.turn.working();
    this.listener.resultRead(this, callId, call, detail);
  }
}

/** Senders other than the person: a task, another session or agent, a chat channel. */
const NOTIFIERS = new Set<unknown>(['task-notification', 'peer', 'coordinator', 'observer', 'channel']);
const CLIENT_ORIGINS = new Set<unknown>(['auto-continuation', 'observer-activity']);

/** Newer releases say in the envelope whether a text is the person's. */
function kindIn(fields: Fields, text: string): TextKind {
  const kind = kindOf(text);
  const origin = valueAt(fields.origin, 'kind');
  if (kind !== 'prompt') return kind;
  if (NOTIFIERS.has(origin)) return 'notification';
  return fields.isMeta === true || fields.isSynthetic === true || CLIENT_ORIGINS.has(origin) ? 'context' : kind;
}
