import { epochMs } from '../../model/clock';
import type { Call } from '../../model/events';
import { type Node, valueAt } from '../../source/node';
import type { Agent } from '../dialects/claude-code/agent';
import { type Fields, fieldsOf, labelOf } from '../dialects/claude-code/records';
import type { SubAgents } from './sub-agents';

interface Copy {
  agent: Agent;
  recordIds: Set<unknown>;
  responseId?: unknown;
}

/** `progress` records. Those of a sub-agent copy its calls and results, and stand in for its log if that is missing. */
export class Progress {
  /** Null for a sub-agent whose copies are not needed. */
  private readonly copies = new Map<Call, Copy | null>();

  constructor(private readonly subAgents: SubAgents) {}

  read(owner: Agent, record: Node, fields: Fields): void {
    const { parentToolUseID: callId, data } = fields;
    const { type, agentId, message } = fieldsOf(data ?? fields);
    const call = typeof callId === 'string' ? owner.builder.findCall(callId) : undefined;
    if (!call) return void owner.builder.note(record, labelOf(type ?? 'progress'));
    if (type === 'agent_progress') this.subAgents.identify(call.callId ?? '', agentId);
    const copy = type === 'agent_progress' && valueAt(message, 'message', 'content') ? this.copyOf(owner, call) : null;
    // Most lines of a long log may be progress, so it gets no row where its call can stand for it.
    if (!copy || !readCopy(copy, record.at('data', 'message'))) call.alsoAt(record.ref());
  }

  private copyOf(owner: Agent, call: Call): Copy | null {
    const known = this.copies.get(call);
    if (known !== undefined) return known;
    const agent = owner.builder.trace.followsLinks && this.subAgents.lacksLog(call) ? owner.spawn(call) : null;
    if (agent) {
      agent.builder.thread.lacksOwnLog = true;
      agent.builder.pairBy({ allowsOrphans: true });
    }
    const copy = agent && { agent, recordIds: new Set() };
    this.copies.set(call, copy);
    return copy;
  }
}

/** False for a message that has been read already. */
function readCopy(copy: Copy, record: Node): boolean {
  const { agent, recordIds } = copy;
  const fields = fieldsOf(record.value);
  if (fields.uuid !== undefined && recordIds.has(fields.uuid)) return false;
  recordIds.add(fields.uuid);
  const responseId = valueAt(fields.message, 'id') ?? copy.responseId;
  // Not every message is copied, so a result that is lacking here is no fault.
  if (responseId !== copy.responseId) agent.builder.turn.resultsNotRecorded();
  copy.responseId = responseId;
  agent.builder.clock.now = epochMs(fields.timestamp);
  agent.readMessage(record, fields);
  return true;
}
