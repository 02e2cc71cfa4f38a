import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import type { Call } from '../../model/events';
import type { Node } from '../../source/node';
import { Agent } from '../dialects/claude-code/agent';
import { type Fields, fieldsOf, labelOf, showRecord } from '../dialects/claude-code/records';
import { readSystem } from '../dialects/claude-code/system';
import type { RecordReader } from '../format';
import { describeSession } from '../shared/session-facts';
import { readEnding } from './ending';
import { Totals } from './totals';

const SESSION_FIELDS = {
  session_id: 'Session',
  cwd: 'Folder',
  permissionMode: 'Permission mode',
  claude_code_version: 'Claude Code',
};

export class StreamReader implements RecordReader {
  private readonly main: Agent;
  private readonly totals: Totals;
  /** By the id of the call that started them. */
  private readonly subAgents = new Map<unknown, Agent>();
  /** The sub-agents' calls, which records outside their conversations name too. */
  private readonly owners = new Map<unknown, Agent>();
  /** The result that follows an API error repeats it. */
  private hasApiError = false;

  constructor(private readonly builder: Builder) {
    this.main = new Agent(builder, {
      called: (agent, call) => agent !== this.main && this.owners.set(call.callId, agent),
      resultRead: (_agent, callId, call) => {
        // An agent's last answer is printed only as this result, so it has gone on past any call that is still open.
        if (call?.status === 'ok' && call.subAgent?.status === 'completed')
          this.subAgents.get(callId)?.builder.turn.movedOn(call);
      },
    });
    this.totals = new Totals(builder);
  }

  record(node: Node): void {
    const fields = fieldsOf(node.value);
    const { type, parent_tool_use_id: parentId } = fields;
    // A tool's progress names a parent too, which need not be an agent.
    const agent = type === 'user' || type === 'assistant' ? this.agentOf(parentId) : this.subAgents.get(parentId);
    const { builder, responses } = agent ?? this.main;
    builder.clock.now = epochMs(fields.timestamp);
    if (agent && (type === 'user' || type === 'assistant')) this.readMessage(agent, node, fields);
    else if (type === 'system') this.readSystem(agent ?? this.main, node, fields);
    else if (type === 'result') this.readResult(node);
    else if (type === 'stream_event') {
      responses.readEvent(node.at('event'));
      if (builder.current) builder.current.alsoAt(node.ref());
      else builder.note(node, labelOf(type));
    } else if (type === 'conversation_reset') {
      builder.marker(node, 'info', 'Conversation cleared');
      builder.turn.callsDropped();
      this.totals.conversationCleared();
    } else if (type === 'tool_progress') this.attach(builder, node, this.findCall(fields.tool_use_id), type);
    else showRecord(builder, node, type);
  }

  private agentOf(callId: unknown): Agent {
    if (typeof callId !== 'string' || !callId) return this.main;
    const agent = this.subAgents.get(callId) ?? this.ownerOf(callId).spawn(this.findCall(callId) ?? null);
    this.subAgents.set(callId, agent);
    return agent;
  }

  private ownerOf(callId: unknown): Agent {
    return this.owners.get(callId) ?? this.main;
  }

  private findCall(callId: unknown): Call | undefined {
    return typeof callId === 'string' ? this.ownerOf(callId).builder.findCall(callId) : undefined;
  }

  /** A record about a call needs no row of its own. */
  private attach(builder: Builder, record: Node, call: Call | undefined, type: unknown): void {
    if (call) call.alsoAt(record.ref());
    else builder.note(record, labelOf(type));
  }

  private readMessage(agent: Agent, record: Node, fields: Fields): void {
    agent.readMessage(record, fields);
    if (fields.type === 'assistant' && agent.builder.current) this.totals.responded();
    if (agent !== this.main) return;
    const { thread, turn } = this.builder;
    this.hasApiError = thread.status === 'failed';
    // Only a result ends a run.
    if (thread.status === 'completed') turn.working();
  }

  private readSystem(agent: Agent, record: Node, fields: Fields): void {
    const { builder } = agent;
    const { subtype } = fields;
    if (subtype === 'init') {
      builder.note(record, 'Session started');
      builder.turn.working();
      describeSession(builder.trace, record, SESSION_FIELDS);
      this.totals.sessionStarted();
    } else if (subtype === 'permission_denied') this.attach(builder, record, this.deny(fields.tool_use_id), subtype);
    else if (typeof subtype === 'string' && subtype.startsWith('task_')) this.readTask(builder, record, fields);
    else readSystem(agent, record);
  }

  private readTask(builder: Builder, record: Node, { subtype, task_id: taskId, ...fields }: Fields): void {
    const { tasks } = this.main;
    const callId = tasks.identify(taskId, fields.tool_use_id);
    if (subtype === 'task_notification' && tasks.has(callId))
      builder.marker(record, 'notification', 'Notification', record.at('summary'));
    else this.attach(builder, record, this.findCall(callId), subtype);
    const status = fields.status ?? record.at('patch', 'status').value;
    tasks.read(builder, { callId, status, durationMs: record.at('usage', 'duration_ms').number });
  }

  private deny(callId: unknown): Call | undefined {
    const call = this.findCall(callId);
    if (call) this.builder.setStatus(call, 'denied');
    return call;
  }

  private readResult(record: Node): void {
    this.totals.read(record);
    for (const denial of record.at('permission_denials').items()) this.deny(denial.at('tool_use_id').value);
    readEnding(this.main, record, this.hasApiError);
    this.hasApiError = false;
  }
}
