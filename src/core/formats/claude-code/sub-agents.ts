import { readBody } from '../../model/body';
import type { Builder } from '../../model/builder';
import type { Call } from '../../model/events';
import type { Link } from '../../model/trace';
import { type Node, valueAt } from '../../source/node';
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

  /** The compaction agents' logs, with their links until they have found their compaction. */
  private readonly compactors = new Map<string, Link | null>();
  private readonly files: AgentFiles;

  constructor(private readonly logPath: string) {
    this.files = new AgentFiles(logPath);
  }

  called(builder: Builder, call: Call): void {
    if (!isAgentCall(call)) return;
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
    this.identify(callId, detail.status === 'remote_launched' ? detail.taskId : detail.agentId);
    if (!call) return;
    if (isAgentCall(call)) this.unclaimed.delete(call);
    else if (typeof detail.agentId === 'string') this.link(builder, call, call.name);
    else if (typeof detail.runId === 'string') {
      const paths = this.files.workflowLogs(detail.runId, this.sessionId);
      // A link that leads nowhere has the call say that its logs are missing.
      for (const path of paths.length > 0 ? paths : [undefined])
        builder.link({ call, name: 'Workflow agent', from: this.logPath, key: detail.runId, path });
    }
  }

  /** Whether the call's agent is known to have started, and has no log of its own. */
  lacksLog({ callId }: Call): boolean {
    const link = this.linkByCall.get(callId ?? '');
    return link !== undefined && this.files.logOf(link) === null;
  }

  /** Some releases write a summary in an agent that no call starts. Its log opens before the `boundary` that it led to. */
  linkCompactors(builder: Builder, boundary?: Node): void {
    const { trace, clock } = builder;
    if (!trace.followsLinks) return;
    const name = 'Compaction agent';
    for (const path of this.files.compactionLogs(this.sessionId)) {
      if (!this.compactors.has(path))
        this.compactors.set(
          path,
          builder.link({ call: null, name, from: this.logPath, key: path, path, isLast: true }),
        );
      const link = this.compactors.get(path);
      if (!link || !boundary || (this.files.openingOf(path)?.at ?? 0) >= (clock.now ?? Infinity)) continue;
      this.compactors.set(path, null);
      if (trace.files.some((file) => file.path === path)) continue;
      const extra = { uncounted: true, headline: 'Write the summary' };
      link.call = builder.call(boundary, { id: null, name: 'Compaction', expectsResult: false, round: null, extra });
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
