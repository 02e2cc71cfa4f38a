import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import { readableOf } from '../../model/content';
import { Lineage } from '../../model/lineage';
import { isObject, type Node, valueAt } from '../../source/node';
import type { ReadContext, RecordReader } from '../format';
import { isReplay } from '../shared/replay';
import { describeSession } from '../shared/session-facts';
import { readAttachment, readBackup, readProgress, readSystem } from './bookkeeping';
import { Agent } from '../dialects/claude-code/agent';
import { type Fields, fieldsOf, labelOf } from '../dialects/claude-code/records';
import { countUnfinished } from './lower-bound';
import { isCopyOf } from './replay';
import { SubAgents } from './sub-agents';

/** The least trusted first: a `summary` may be of another session. */
const TITLE_FIELDS = ['summary', 'aiTitle', 'customTitle'];
const SESSION_FIELDS = { sessionId: 'Session', cwd: 'Folder', gitBranch: 'Branch', version: 'Claude Code' };

function isSidechain(record: unknown): boolean {
  return valueAt(record, 'isSidechain') === true;
}

function isOfMainAgent(record: unknown): boolean {
  return isObject(record) && 'message' in record && record.isSidechain !== true;
}

/** Reads one log: places each record in the tree, and hands it to the conversation that it belongs to. */
export class LogReader implements RecordReader {
  private readonly builder: Builder;
  private readonly main: Agent;
  private readonly subAgents: SubAgents;
  private readonly lineage = new Lineage(true);
  /** Of the file that was opened, whose history a forked agent's log repeats. */
  private readonly inherited: Lineage | undefined;
  private readonly isLinked: boolean;
  /** In a sub-agent's own log, every record is marked as a sidechain. */
  private readonly isAgentLog: boolean;
  /** Inline sub-agents, by the ids of their records. */
  private readonly sidechains = new Map<string, Agent>();
  private lastSidechain: Agent | undefined;
  private hasRecords = false;
  private titleRank = 0;

  constructor({ builder, head, path, isLinked }: ReadContext) {
    const { trace } = builder;
    const subAgents = (this.subAgents = new SubAgents(path));
    this.builder = builder;
    this.isLinked = isLinked;
    this.isAgentLog = isLinked || (head.records.some(isSidechain) && !head.records.some(isOfMainAgent));
    this.main = new Agent(builder, {
      unfinishedChanged: (change) => countUnfinished(trace, change),
      agentStarted: (agent, call) => subAgents.started(agent.builder, call),
      resultRead: (agent, ...result) => subAgents.reported(agent.builder, ...result),
    });
    this.inherited = trace.lineages[0];
    trace.lineages.push(this.lineage);
    trace.usageNotes.add('Each response is counted once, at its largest output count, rewound branches included.');
    trace.usageNotes.add('Claude Code does not log the requests behind titles, compaction and web search.');
  }

  record(node: Node): void {
    const fields = fieldsOf(node.value);
    // Progress can be most of a log, and is no work of its own: its time is not worth parsing.
    const now = fields.type === 'progress' ? null : epochMs(fields.timestamp);
    this.builder.clock.now = now;
    if (typeof fields.uuid === 'string' && this.isReplay(node, fields.uuid, fields)) return;
    const agent = fields.isSidechain === true && !this.isAgentLog ? this.sidechainOf(fields) : this.main;
    const { builder } = agent;
    builder.clock.now = now;
    switch (fields.type) {
      case 'user':
      case 'assistant':
        if (typeof fields.sessionId === 'string') this.subAgents.sessionId = fields.sessionId;
        if (fields.type === 'user' && builder.turn.hasOpenCalls) this.leaveBypassedCalls(builder, fields);
        agent.readMessage(node, fields);
        return;
      case 'progress': {
        const { parentToolUseID: callId, data } = fields;
        const { type, agentId } = fieldsOf(data ?? fields);
        if (type === 'agent_progress' && typeof callId === 'string') this.subAgents.identify(callId, agentId);
        readProgress(builder, node.ref(), callId, type);
        return;
      }
      case 'system':
        readSystem(agent, node);
        return;
      case 'attachment':
        readAttachment(agent, node);
        return;
      case 'file-history-snapshot':
        readBackup(builder, node.ref(), fields.isSnapshotUpdate === true);
        return;
      default:
        this.readTitle(fields);
        builder.note(node, labelOf(fields.type));
    }
  }

  private isReplay(record: Node, id: string, { parentUuid }: Fields): boolean {
    const { builder, inherited } = this;
    if (!this.hasRecords && !this.isLinked) describeSession(builder.trace, record, SESSION_FIELDS);
    this.hasRecords = true;
    const elsewhere = inherited?.find(id);
    const parent = typeof parentUuid === 'string' && inherited?.find(parentUuid) ? undefined : record.at('parentUuid');
    const identity = { id: record.at('uuid'), parent, noun: 'record', elsewhere, isCopyOf };
    const isCopy = isReplay(builder, this.lineage, record, identity);
    // A forked agent answers the calls that it inherited.
    if (isCopy && elsewhere) builder.pairBy({ allowsOrphans: true });
    return isCopy;
  }

  /** A session that died during a call is resumed from before it, so the provider is never sent that call. */
  private leaveBypassedCalls({ turn, current }: Builder, { parentUuid, message }: Fields): void {
    if (typeof parentUuid !== 'string' || valueAt(message, 'content', 0, 'type') === 'tool_result') return;
    const parent = this.lineage.find(parentUuid);
    if (!parent || !current) return;
    const lastKept = current.calls.findLastIndex(({ ref }) => ref.start <= parent.start);
    turn.callsDropped(current.calls.slice(lastKept + 1));
  }

  private sidechainOf({ uuid, parentUuid, message }: Fields): Agent {
    const parentId = typeof parentUuid === 'string' ? parentUuid : null;
    // A record whose parent was lost most likely goes on with the latest agent.
    let agent = parentId && (this.lineage.find(parentId) ? this.sidechains.get(parentId) : this.lastSidechain);
    agent ||= this.main.spawn(this.subAgents.claim(readableOf(valueAt(message, 'content')).text));
    if (typeof uuid === 'string') this.sidechains.set(uuid, agent);
    return (this.lastSidechain = agent);
  }

  private readTitle(fields: Fields): void {
    for (const [rank, key] of TITLE_FIELDS.entries()) {
      const title = fields[key];
      if (this.isLinked || typeof title !== 'string' || !title || rank < this.titleRank) continue;
      this.builder.trace.title = oneLine(title);
      this.titleRank = rank;
    }
  }
}
