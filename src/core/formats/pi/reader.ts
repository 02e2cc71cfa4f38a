import { oneLine } from '../../display/text';
import { formatCount } from '../../display/units';
import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import { amend } from '../../model/events';
import { Lineage } from '../../model/lineage';
import type { Node } from '../../source/node';
import type { RecordReader } from '../format';
import { isReplay } from '../shared/replay';
import { describeSession } from '../shared/session-facts';
import { Branches } from './branches';
import { EVENT_TYPE, readEvent } from './events';
import { readCustomMessage, readMessage } from './messages';
import { readUsage } from './usage';

const LATEST_VERSION = 3;
const HEADER_FIELDS = { id: 'Session', cwd: 'Folder', parentSession: 'Forked from', branchedFrom: 'Forked from' };

export class SessionReader implements RecordReader {
  private readonly lineage = new Lineage(true);
  private readonly branches: Branches;
  /** For each record, the id of its first event: version 1 names entries by their place. */
  private readonly firstEvents: number[] = [];
  /** The file is the output of a run. Its records are events, whose ids name no entries. */
  private isStream = false;

  constructor(private readonly builder: Builder) {
    const { trace } = builder;
    this.branches = new Branches(trace);
    trace.lineages.push(this.lineage);
    trace.usageNotes.add('The sum of the responses, abandoned branches included. The cost is as pi priced it.');
  }

  record(node: Node): void {
    const { builder } = this;
    const type = node.at('type').string;
    builder.clock.now = epochMs(node.at('timestamp').value);
    if (!this.isStream) this.firstEvents.push(builder.trace.events.length);
    this.isStream ||= !node.at('id').exists && EVENT_TYPE.test(type ?? '');
    if (this.isStream && type && type !== 'session')
      readEvent(builder, node, type, (...entry) => this.readEntry(...entry));
    else if (type === 'session' || this.enter(node)) this.readEntry(node, type);
  }

  private readEntry(node: Node, type: string | undefined): void {
    const { builder } = this;
    readUsage(builder, node);
    switch (type) {
      case 'session':
        builder.note(node, 'Session started');
        describeSession(builder.trace, node, HEADER_FIELDS);
        builder.saw.version(node.at('version'), node.at('version').number, LATEST_VERSION);
        return;
      case 'message':
        readMessage(builder, node);
        return;
      case 'custom_message':
        readCustomMessage(builder, node);
        return;
      case 'compaction':
        this.readCompaction(node);
        return;
      case 'branch_summary':
        builder.marker(node, 'info', 'Summary of the branch that was left', node.at('summary'));
        return;
      case 'model_change': {
        const model = oneLine(node.at('modelId').string ?? 'another', 60);
        if (builder.current) builder.marker(node, 'model-change', `Model changed to ${model}`);
        else builder.note(node, `Model: ${model}`);
        return;
      }
      case 'thinking_level_change':
        builder.note(node, `Thinking level: ${oneLine(node.at('thinkingLevel').string ?? 'changed', 20)}`);
        return;
      case 'session_info':
        builder.trace.title = oneLine(node.at('name').string ?? '') || builder.trace.title;
        builder.note(node, 'Session name');
        return;
      case 'usage':
        builder.note(node, `Usage: ${oneLine(node.at('kind').string ?? 'other', 40)}`);
        return;
      case 'context_edit':
        builder.note(node, node.at('replacement').exists ? 'Context entry replaced' : 'Context entry left out');
        return;
      case 'custom':
      case 'label':
        builder.note(node, type);
        return;
      default:
        builder.unknown(node, oneLine(type ?? 'Entry without a type', 60));
    }
  }

  /** Adds the entry to the tree. False for a copy of an earlier one, which must not count again. */
  private enter(node: Node): boolean {
    const { builder } = this;
    const [id, parent] = [node.at('id'), node.at('parentId')];
    if (isReplay(builder, this.lineage, node, { id, parent, noun: 'entry' })) return false;
    if (id.string !== undefined && this.branches.add(id.string, parent.value)) {
      builder.turn.callsDropped();
      builder.marker(parent, 'rewind', 'Branched: the conversation goes on from another point');
    }
    return true;
  }

  private readCompaction(node: Node): void {
    const { builder } = this;
    const tokens = node.at('tokensBefore').number;
    const label = `Context compacted${tokens === undefined ? '' : ` at ${formatCount(tokens)} tokens`}`;
    const marker = builder.marker(node, 'compaction', label, node.at('summary'));
    const kept =
      this.branches.firstEventOf(node.at('firstKeptEntryId').string ?? '') ??
      this.firstEvents[node.at('firstKeptEntryIndex').number ?? -1];
    builder.turn.movedOn(marker, 'compaction');
    builder.turn.compacted(marker, builder.trace.events[kept ?? -1]);
    amend(marker, { keptFrom: kept });
  }
}
