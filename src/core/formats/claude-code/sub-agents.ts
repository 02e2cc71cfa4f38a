import { readBody } from '../../model/body';
import type { Builder } from '../../model/builder';
import type { Call } from '../../model/events';
import type { Link } from '../../model/trace';
import { type Node, valueAt } from '../../source/node';
import { agentName, isAgentCall } from '../dialects/claude-code/agent-calls';
import { AgentFiles } from './agent-files';

/** Ties the calls of one log to the sub-agents that they started. */
export class SubAgents {
  /** Of the record in hand: a resumed log spans several sessions. */
  sessionId: string | undefined;
  private readonly files: AgentFiles;
  private readonly agentByCall = new Map<string, string>();
  private readonly linkByCall = new Map<string, Link>();
  /** Open calls that no inline conversation has claimed. */
  private readonly unclaimed = new Set<Call>();

  constructor(private readonly logPath: string) {
    this.files = new AgentFiles(logPath);
  }

  started(builder: Builder, call: Call, input: Node): void {
    this.unclaimed.add(call);
    this.link(builder, call, agentName(input.value));
  }

  identify(callId: string, agentId: unknown): void {
    if (typeof agentId !== 'string') return;
    this.agentByCall.set(callId, agentId);
    const link = this.linkByCall.get(callId);
    if (link) link.key = agentId;
  }

  /** `detail` is the result's `toolUseResult`. */
  reported(builder: Builder, call: Call, detail: Record<string, unknown>): void {
    if (isAgentCall(call)) this.unclaimed.delete(call);
    else if (typeof detail.agentId === 'string') this.link(builder, call, call.name);
    else if (typeof detail.runId === 'string') {
      for (const path of this.files.workflowLogs(detail.runId, this.sessionId)) {
        builder.link({ call, name: 'Workflow agent', from: this.logPath, key: path, path });
      }
    }
  }

  /** The call that an inline conversation belongs to: it opens with that call's prompt. */
  claim(prompt: string): Call | null {
    for (const call of this.unclaimed) {
      const asked = valueAt(readBody(call.input), 'prompt');
      if (typeof asked !== 'string' || asked.trim() !== prompt.trim()) continue;
      this.unclaimed.delete(call);
      return call;
    }
    return null;
  }

  private link(builder: Builder, call: Call, name: string): void {
    const callId = call.callId ?? '';
    const key = this.agentByCall.get(callId) ?? null;
    this.linkByCall.set(callId, builder.link({ call, name, from: this.logPath, key, sessionId: this.sessionId }));
  }
}
