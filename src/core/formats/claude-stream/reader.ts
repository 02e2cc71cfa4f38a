import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import { alsoAt, type Call } from '../../model/events';
import type { Node } from '../../source/node';
import { fieldsOf, labelOf, readRetry } from '../dialects/claude-code/records';
import { Agent } from '../dialects/claude-code/agent';
import type { RecordReader } from '../format';
import { describeSession } from '../shared/session-facts';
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
  private readonly subAgents = new Map<string, Agent>();
  private readonly agentCalls = new Map<string, { owner: Agent; call: Call }>();
  /** The same calls by task id, which is all that some updates name. */
  private readonly tasks = new Map<string, Call>();
  /** The result that follows an API error repeats it. */
  private hasApiError = false;

  constructor(private readonly builder: Builder) {
    this.main = new Agent(builder, {
      agentStarted: (owner, call) => this.agentCalls.set(call.callId ?? '', { owner, call }),
      resultRead: (_owner, callId, call) => {
        // An agent's last answer is printed only as this result, so it has gone on past any call that is still open.
        if (call?.status === 'ok' && call.subAgent?.status === 'completed')
          this.subAgents.get(callId)?.builder.turn.movedOn(call);
      },
    });
    this.totals = new Totals(builder);
  }

  record(node: Node): void {
    const fields = fieldsOf(node.value);
    const agent = this.agentOf(fields.parent_tool_use_id);
    const { builder } = agent;
    builder.clock.now = epochMs(fields.timestamp);
    if (fields.type === 'user' || fields.type === 'assistant') {
      agent.readMessage(node, fields);
      if (fields.type === 'assistant') this.totals.markOpen();
      if (agent !== this.main) return;
      // Only a result ends a run.
      this.hasApiError = builder.thread.status === 'failed';
      if (builder.thread.status === 'completed') builder.turn.working();
    } else if (fields.type === 'system') this.readSystem(agent, node);
    else if (fields.type === 'result') this.readResult(node);
    else if (fields.type === 'stream_event' && builder.current) alsoAt(builder.current, node.ref());
    else builder.note(node, labelOf(fields.type));
  }

  private agentOf(callId: unknown): Agent {
    if (typeof callId !== 'string' || !callId) return this.main;
    const known = this.agentCalls.get(callId);
    const agent =
      this.subAgents.get(callId) ??
      (known?.owner ?? this.main).spawn(known?.call ?? this.builder.findCall(callId) ?? null);
    this.subAgents.set(callId, agent);
    return agent;
  }

  private readSystem(agent: Agent, node: Node): void {
    const { builder } = agent;
    const subtype = node.at('subtype').string;
    const taskId = node.at('task_id').string ?? '';
    const task = this.agentCalls.get(node.at('tool_use_id').string ?? '')?.call ?? this.tasks.get(taskId);
    if (task && taskId) this.tasks.set(taskId, task);
    if (subtype === 'init') {
      builder.note(node, 'Session started');
      builder.turn.working();
      describeSession(builder.trace, node, SESSION_FIELDS);
    } else if (subtype === 'api_retry') readRetry(builder, node, node.at('attempt'), node.at('max_retries'));
    else if (subtype === 'compact_boundary') agent.compact(node, fieldsOf(node.at('compact_metadata').value));
    else if (!task) builder.note(node, labelOf(subtype ?? 'system message'));
    else {
      alsoAt(task, node.ref());
      // An agent in the background has had its result already, and ends here.
      if (subtype === 'task_notification' && task.resultRef) this.endBackgroundCall(task, node);
    }
  }

  private endBackgroundCall(call: Call, node: Node): void {
    const { builder } = this;
    const status = node.at('status').string;
    builder.marker(node, 'notification', 'Notification', node.at('summary'));
    const durationMs = node.at('usage', 'duration_ms').number;
    if (durationMs !== undefined) builder.clock.time(call, { durationMs, basis: 'measured' });
    if (status === 'failed') builder.setStatus(call, 'error');
    builder.turn.subAgentEnded(call, status === 'completed' || status === 'failed' ? status : 'interrupted');
  }

  private readResult(node: Node): void {
    const { builder } = this;
    this.totals.read(node);
    for (const denial of node.at('permission_denials').items()) {
      const call = builder.findCall(denial.at('tool_use_id').string);
      if (call) builder.setStatus(call, 'denied');
    }
    const subtype = node.at('subtype');
    const answer = node.at('result');
    const hasFailed = node.at('is_error').value === true || subtype.string?.startsWith('error') === true;
    if (hasFailed) {
      const reason = [answer, node.at('errors', 0), subtype].find(({ string }) => string) ?? subtype;
      const event = builder.marker(node, 'error', 'The run failed', reason);
      if (!this.hasApiError) builder.saw.failure('run', reason, event, reason.string);
    } else if (!builder.current && answer.string) builder.text(node, answer);
    else builder.note(node, 'Run finished');
    if (!hasFailed) builder.saw.failures.add(null);
    builder.turn.ended(hasFailed ? 'failed' : 'completed');
  }
}
