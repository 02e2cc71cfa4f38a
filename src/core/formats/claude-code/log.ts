import { isDeepStrictEqual } from 'node:util';
import { oneLine } from '../../display/text';
import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import { readableOf } from '../../model/content';
import { Lineage } from '../../model/lineage';
import { type Node, type Ref, valueAt } from '../../source/node';
import type { ReadContext, RecordReader } from '../format';
import { isReplay } from '../shared/replay';
import { describeSession } from '../shared/session-facts';
import { Agent } from '../dialects/claude-code/agent';
import { type Fields, fieldsOf, labelOf, showRecord } from '../dialects/claude-code/records';
import { readSystem } from '../dialects/claude-code/system';
import { isCompactionLog } from './agent-files';
import { SessionCost } from './cost';
import { Progress } from './progress';
import { PromptQueue } from './queue';
import { SubAgents } from './sub-agents';

/** The least trusted first: a `summary` may be of another session. */
const TITLE_FIELDS = ['summary', 'aiTitle', 'customTitle'];
const SESSION_FIELDS = { sessionId: 'Session', cwd: 'Folder', gitBranch: 'Branch', version: 'Claude Code' };

/** Resuming, forking and compacting copy earlier records. A copy may have another envelope and trimmed results. */
function isCopyOf(record: Node, first: Ref): boolean {
  const essenceOf = (value: unknown): unknown[] => {
    const { id, content } = fieldsOf(valueAt(value, 'message'));
    const blocks = Array.isArray(content) ? content.map(fieldsOf) : [fieldsOf({ text: content })];
    return [valueAt(value, 'type'), id, blocks.map((block) => block.tool_use_id ?? block.id ?? block.text)];
  };
  return isDeepStrictEqual(essenceOf(record.value), essenceOf(first.file.read(first)));
}

/** Reads one log: places each record in the tree, and hands it to the conversation that it belongs to. */
export class LogReader implements RecordReader {
  private readonly builder: Builder;
  private readonly main: Agent;
  private readonly subAgents: SubAgents;
  private readonly lineage = new Lineage(true);
  private readonly progress: Progress;
  private readonly queue: PromptQueue;
  private readonly cost: SessionCost;
  /** Of the logs whose history this one may repeat: the opened one, and for a compaction any agent's. */
  private readonly inherited: Lineage[];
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
    const opening = head.records.map(fieldsOf);
    const hasMainAgent = opening.some((fields) => 'message' in fields && fields.isSidechain !== true);
    this.isAgentLog = isLinked || (!hasMainAgent && opening.some(({ isSidechain }) => isSidechain === true));
    this.main = new Agent(builder, {
      called: (agent, call) => subAgents.called(agent.builder, call),
      resultRead: (agent, ...result) => subAgents.reported(agent.builder, ...result),
    });
    this.progress = new Progress(subAgents);
    this.queue = new PromptQueue(this.main);
    this.cost = new SessionCost(builder);
    this.inherited = trace.lineages.slice(0, isCompactionLog(path) ? undefined : 1);
    trace.lineages.push(this.lineage);
    trace.usageNotes.add('Each response is counted once, at its largest output count, rewound branches included.');
    trace.usageNotes.add('Claude Code does not log the requests behind titles, web search and most compactions.');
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
    const { type } = fields;
    if (type === 'user' || type === 'assistant') this.readMessage(agent, node, fields);
    else if (type === 'progress') this.progress.read(agent, node, fields);
    else if (type === 'attachment') this.readAttachment(agent, node);
    else if (type === 'queue-operation') this.queue.read(node, fields);
    else if (type === 'cost-state') this.cost.read(node);
    else if (type === 'system') {
      if (fields.subtype === 'local_command') this.queue.logged(fields.content);
      readSystem(agent, node);
      if (fields.subtype === 'compact_boundary' && !this.isAgentLog) this.subAgents.linkCompactors(this.builder, node);
    } else if (type !== 'file-history-snapshot') {
      this.readTitle(fields);
      showRecord(builder, node, type);
    }
    // A backup is made for each edit; a row for each would break up the turn.
    else if (fields.isSnapshotUpdate === true && builder.current) builder.current.alsoAt(node.ref());
    else builder.note(node, 'File backup');
  }

  private readMessage(agent: Agent, record: Node, fields: Fields): void {
    if (typeof fields.sessionId === 'string') this.subAgents.sessionId = fields.sessionId;
    const content = valueAt(fields.message, 'content');
    if (fields.type === 'assistant') {
      if (agent === this.main) this.queue.showTaken();
      this.cost.responded();
    } else if (valueAt(content, 0, 'type') !== 'tool_result') {
      if (agent.builder.turn.hasOpenCalls) this.leaveBypassedCalls(agent.builder, fields.parentUuid);
      if (agent === this.main) this.queue.logged(content);
    }
    agent.readMessage(record, fields);
  }

  private readAttachment(agent: Agent, record: Node): void {
    const attachment = fieldsOf(valueAt(record.value, 'attachment'));
    const { type = 'attachment', prompt } = attachment;
    if (type === 'queued_command' && prompt) {
      this.queue.logged(prompt);
      agent.readQueued(record, attachment, record.at('attachment', 'prompt'));
    } else agent.builder.note(record, type === 'file' ? 'Attached file' : labelOf(type));
  }

  private isReplay(record: Node, id: string, { parentUuid, sessionId }: Fields): boolean {
    const { builder, subAgents } = this;
    if (!this.hasRecords && !this.isLinked) {
      describeSession(builder.trace, record, SESSION_FIELDS);
      if (typeof sessionId === 'string') subAgents.sessionId = sessionId;
      if (!this.isAgentLog) subAgents.linkCompactors(builder);
    }
    this.hasRecords = true;
    const elsewhere = this.findInherited(id);
    const parent =
      typeof parentUuid === 'string' && this.findInherited(parentUuid) ? undefined : record.at('parentUuid');
    const identity = { id: record.at('uuid'), parent, noun: 'record', elsewhere, isCopyOf };
    const isCopy = isReplay(builder, this.lineage, record, identity);
    // A forked agent answers the calls that it inherited.
    if (isCopy && elsewhere) builder.pairBy({ allowsOrphans: true });
    return isCopy;
  }

  private findInherited(id: string): Ref | undefined {
    if (this.inherited.length === 0) return undefined;
    return this.inherited.find((lineage) => lineage.find(id))?.find(id);
  }

  /** A session that died during a call is resumed from before it, so the provider is never sent that call. */
  private leaveBypassedCalls({ turn, current }: Builder, parentId: unknown): void {
    const parent = typeof parentId === 'string' && this.lineage.find(parentId);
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
