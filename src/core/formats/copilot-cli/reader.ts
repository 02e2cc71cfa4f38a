import * as z from 'zod';
import { oneLine } from '../../display/text';
import { sentenceCase } from '../../display/words';
import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import { Lineage } from '../../model/lineage';
import type { MarkerType } from '../../model/values';
import type { Node } from '../../source/node';
import type { RecordReader } from '../format';
import { endInFailure } from '../shared/failure';
import { isReplay } from '../shared/replay';
import { describeSession } from '../shared/session-facts';
import { validateOrShow } from '../shared/validate';
import { Agent } from './agent';
import { Permissions } from './permissions';
import { outputOf } from './results';
import { SessionSpend } from './spend';

const LATEST_VERSION = 1;
const eventSchema = z.object({ type: z.string() });
/** A log with more gaps than this chains its events through ones that it never stores, such as deltas. */
const MAX_LOST_PARENTS = 1;
const HEADER_FIELDS = { sessionId: 'Session', copilotVersion: 'Version', cwd: 'Folder', branch: 'Branch' };
/** The events of an agent's own work, and the methods that read them. */
const WORK = new Map<string, Exclude<keyof Agent, 'builder' | 'stop'>>([
  ['user.message', 'prompt'],
  ['assistant.turn_start', 'startTurn'],
  ['assistant.reasoning', 'reasoning'],
  ['assistant.message', 'message'],
  ['assistant.usage', 'usage'],
  ['session.usage_record', 'usage'],
  ['assistant.turn_end', 'endTurn'],
  ['tool.execution_start', 'startTool'],
  ['tool.execution_complete', 'completeTool'],
]); /** These repeat parts of the conversation, or prepare for them. */
const BOOKKEEPING = /^(?:hook|permission|external_tool|subagent|skill)\.|_delta$|^tool\.execution_/;

/** The events that are shown, and change nothing. */
const NOTICES = new Map<string, { marker: MarkerType; label: string; field?: string }>([
  ['system.message', { marker: 'system', label: 'System prompt', field: 'content' }],
  ['system.notification', { marker: 'notification', label: 'Notification', field: 'content' }],
  ['session.warning', { marker: 'info', label: 'Warning', field: 'message' }],
  ['session.truncation', { marker: 'compaction', label: 'Oldest messages dropped from the context' }],
  ['model.call_failure', { marker: 'error', label: 'API error', field: 'errorMessage' }],
]);

/** Sends each event to the agent that it belongs to, and reads those of the session itself. */
export class EventReader implements RecordReader {
  private readonly spend: SessionSpend;
  private readonly permissions = new Permissions();
  private readonly main: Agent;
  /** By agent id, and by the id of the call that started the agent. */
  private readonly subAgents = new Map<string | undefined, Agent>();
  /** By call id, the agent that made the call. */
  private readonly callers = new Map<string | undefined, Agent>();
  /** The sub-agents that have been heard from since all were last stopped. */
  private readonly active = new Set<Agent>();
  /** The ids of the commands that the person ran, which are no calls of the model's. */
  private readonly ownCommands = new Set<string | undefined>();
  private readonly lineage = new Lineage(true);
  private compactingSince: number | null = null;

  constructor(builder: Builder) {
    builder.trace.lineages.push(this.lineage);
    this.spend = new SessionSpend(builder);
    this.main = new Agent(builder, this.spend, this.permissions);
  }

  record(event: Node): void {
    const type = validateOrShow(this.main.builder, event, eventSchema, 'event')?.type;
    if (type === undefined || this.isReplay(event)) return;
    if (type.startsWith('tool.') && this.readOwnCommand(event, type)) return;
    const agent = this.agentOf(event, type);
    const { trace, clock } = agent.builder;
    const callsBefore = trace.calls.length;
    clock.now = epochMs(event.at('timestamp').value);
    const work = WORK.get(type);
    if (work) agent[work](event);
    else this.readSessionEvent(agent, event, type);
    for (const { callId } of trace.calls.slice(callsBefore)) if (callId) this.callers.set(callId, agent);
  }

  private isReplay(event: Node): boolean {
    const { lineage } = this;
    const parent = lineage.expectsParents ? event.at('parentId') : undefined;
    const isCopy = isReplay(this.main.builder, lineage, event, { id: event.at('id'), parent, noun: 'event' });
    lineage.expectsParents &&= lineage.missing.size <= MAX_LOST_PARENTS;
    return isCopy;
  }

  private readOwnCommand(event: Node, type: string): boolean {
    const { builder } = this.main;
    const data = event.at('data');
    const id = data.at('toolCallId').string;
    if (type === 'tool.user_requested') this.ownCommands.add(id);
    if (!this.ownCommands.has(id) && data.at('isUserRequested').value !== true) return false;
    builder.clock.now = epochMs(event.at('timestamp').value);
    if (type === 'tool.user_requested') {
      const command = data.at('arguments', 'command');
      builder.marker(
        event,
        'command',
        command.exists ? 'Shell command' : 'Tool run by the user',
        command.exists ? command : data,
      );
    } else if (type === 'tool.execution_complete')
      builder.marker(event, 'info', 'Output of the command', outputOf(data));
    else builder.note(event, 'Progress of the command');
    return true;
  }

  private agentOf(event: Node, type: string): Agent {
    const data = event.at('data');
    const agentId = event.at('agentId').string;
    const ownCallId = data.at('toolCallId').string ?? data.at('permissionRequest', 'toolCallId').string;
    const isAboutAgent = type.startsWith('subagent.');
    const caller = isAboutAgent ? undefined : this.callers.get(ownCallId);
    const parentId = data.at('parentToolCallId').string ?? data.at('usage', 'parentToolCallId').string;
    const hostId = (isAboutAgent ? ownCallId : parentId) ?? agentId;
    if (hostId === undefined) return caller ?? this.main;

    let agent = this.subAgents.get(hostId) ?? this.subAgents.get(agentId);
    if (!agent) {
      const { builder } = this.callers.get(hostId) ?? this.main;
      const name = data.at('agentDisplayName').string ?? data.at('agentName').string ?? 'Sub-agent';
      const child = builder.subAgent(builder.findCall(hostId) ?? null, oneLine(name, 80));
      child.turn.working();
      agent = new Agent(child, this.spend, this.permissions);
    }
    this.subAgents.set(hostId, agent).set(agentId ?? hostId, agent);
    this.active.add(agent);
    return agent;
  }

  private readSessionEvent(agent: Agent, event: Node, type: string): void {
    const { builder } = agent;
    const data = event.at('data');
    const notice = NOTICES.get(type);
    if (notice) {
      builder.marker(event, notice.marker, notice.label, notice.field ? data.at(notice.field) : null);
      return;
    }
    const label = sentenceCase(type.replaceAll('.', ' '));
    switch (type) {
      case 'session.start':
        this.readHeader(data);
        break;
      case 'permission.requested':
        this.permissions.ask(builder, data);
        break;
      case 'permission.completed':
        builder.note(event, this.permissions.answer(builder, data) ? 'Permission refused' : 'Permission answered');
        return;
      case 'subagent.started':
        builder.clock.markWork(builder.clock.now);
        if (!builder.thread.call) break;
        builder.thread.call.alsoAt(event.ref());
        return;
      case 'subagent.completed':
        builder.turn.ended(data.at('cancelled').value === true ? 'interrupted' : 'completed');
        break;
      case 'session.task_complete': {
        const isAccepted =
          data.at('success').value !== false && (data.at('outcome').string ?? 'completed') === 'completed';
        builder.marker(
          event,
          'info',
          isAccepted ? 'Task complete' : 'Task not accepted as complete',
          data.at('summary'),
        );
        if (isAccepted) builder.turn.ended('completed');
        return;
      }
      case 'session.completion_receipt':
      case 'session.idle':
        if (builder.thread.status !== 'running') break;
        if (data.at('aborted').value === true) agent.stop('interrupted');
        else builder.turn.responded(!builder.turn.hasOpenCalls);
        break;
      case 'subagent.failed':
        agent.stop('failed');
        builder.marker(event, 'error', 'The sub-agent failed', data.at('error'));
        return;
      case 'session.model_change':
        if (!builder.current) break;
        builder.marker(
          event,
          'model-change',
          `Model changed to ${oneLine(data.at('newModel').string ?? 'another', 60)}`,
        );
        return;
      case 'session.title_changed':
        builder.trace.title = oneLine(data.at('title').string ?? '') || builder.trace.title;
        break;
      case 'session.compaction_start':
        this.compactingSince = builder.clock.now;
        break;
      case 'session.compaction_complete':
        this.readCompaction(builder, event);
        return;
      case 'session.context_cleared':
        builder.turn.compacted(builder.marker(event, 'compaction', 'Context cleared', data.at('initialMessage')));
        return;
      case 'session.error':
        endInFailure(builder, 'request', event, 'Error', data.at('message'));
        agent.stop('failed');
        return;
      case 'abort':
        agent.stop('interrupted');
        if (agent === this.main) this.stopAll();
        builder.marker(
          event,
          'interruption',
          data.at('reason').value === 'autopilot_credit_limit' ? 'Stopped at the credit limit' : 'Interrupted',
        );
        return;
      case 'session.resume':
        if (data.at('continuePendingWork').value !== true && data.at('sessionWasActive').value !== true) this.stopAll();
        builder.marker(event, 'info', 'Session resumed');
        return;
      case 'session.shutdown':
        this.readShutdown(event);
        return;
      default:
        if (event.at('ephemeral').value === true || BOOKKEEPING.test(type)) break;
        builder.unknown(event, label);
        return;
    }
    builder.note(event, label, type === 'skill.invoked' ? data.at('content') : null);
  }

  private readShutdown(event: Node): void {
    const { builder } = this.main;
    const data = event.at('data');
    if (data.at('shutdownType').value !== 'error') builder.note(event, 'Session shutdown');
    else if (builder.thread.status === 'failed')
      builder.marker(event, 'error', 'The session crashed', data.at('errorReason'));
    else endInFailure(builder, 'run', event, 'The session crashed', data.at('errorReason'));
    this.stopAll();
    this.spend.shutDown(data.at('modelMetrics'));
  }

  private readHeader(data: Node): void {
    const { builder } = this.main;
    const fields = { at: (key: string | number) => (data.at(key).exists ? data.at(key) : data.at('context', key)) };
    describeSession(builder.trace, fields, HEADER_FIELDS);
    builder.saw.version(data.at('version'), data.at('version').number, LATEST_VERSION);
  }

  /** It runs in the background and keeps the latest messages, so open calls stay in the context. */
  private readCompaction(builder: Builder, event: Node): void {
    const data = event.at('data');
    if (data.at('success').value === false) builder.marker(event, 'error', 'Compaction failed', data.at('error'));
    else {
      const marker = builder.marker(event, 'compaction', 'Context compacted', data.at('summaryContent'));
      const [at, end] = [this.compactingSince, builder.clock.now];
      if (at !== null && end !== null) builder.clock.time(marker, { at, durationMs: end - at, basis: 'elapsed' });
    }
    this.compactingSince = null;
    if (data.at('compactionTokensUsed').exists) this.spend.compact();
  }

  /** Nothing outlives the process, or an abort of the main agent. */
  private stopAll(): void {
    for (const agent of [this.main, ...this.active]) {
      if (agent.builder.thread.status === 'running') agent.stop('interrupted');
    }
    this.active.clear();
    this.permissions.dismiss();
  }
}
