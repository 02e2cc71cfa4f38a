import { readBody } from '../../model/body';
import type { Builder } from '../../model/builder';
import type { Call } from '../../model/events';
import type { Link } from '../../model/trace';
import { valueAt } from '../../source/node';
import { agentName, type Fields, isAgentCall } from '../dialects/claude-code/records';
import { AgentFiles } from './agent-files';

/** Ties the calls of one log to the sub-agents that they started. */
export class SubAgents {
  /** Of the record in hand: a resumed log spans several sessions. */
  sessionId: string | undefined;
  private readonly agentByCall = new Map<string, string>();
  private readonly linkByCall = new Map<string, Link>();
  /** Open calls that no inline conversation has claimed. */
  private readonly unclaimed = new Set<Call>();

  constructor(private readonly logPath: string) {}

  started(builder: Builder, call: Call): void {
    this.unclaimed.add(call);
    this.link(builder, call, agentName(call));
  }

  identify(callId: string, agentId: unknown): void {
    if (typeof agentId !== 'string') return;
    this.agentByCall.set(callId, agentId);
    const link = this.linkByCall.get(callId);
    if (link) link.key = agentId;
  }

  /** `detail` is the result's `toolUseResult`. */
  reported(builder: Builder, callId: string, call: Call | null, detail: Fields): void {
    this.identify(callId, detail.agentId);
    if (!call) return;
    if (isAgentCall(call)) this.unclaimed.delete(call);
    else if (typeof detail.agentId === 'string') this.link(builder, call, call.name);
    else if (typeof detail.runId === 'string') {
      for (const path of new AgentFiles(this.logPath).workflowLogs(detail.runId, this.sessionId)) {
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
