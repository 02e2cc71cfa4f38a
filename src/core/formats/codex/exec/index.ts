import { sentenceCase } from '../../../display/words';
import type { Builder } from '../../../model/builder';
import { amend, type Round } from '../../../model/events';
import { addUsage, subtractUsage, usageOf } from '../../../model/usage';
import type { Usage } from '../../../model/values';
import { asString, type Node, valueAt } from '../../../source/node';
import { toUsage, usageSchema } from '../schemas';
import type { Format, RecordReader } from '../../format';
import { describeSession } from '../../shared/session-facts';
import { validate } from '../../shared/validate';
import { failTurn } from '../turns';
import { Items } from './items';

/** The output doesn't part a turn into requests, so each turn is one round. */
class ExecReader implements RecordReader {
  private readonly items: Items;
  private turn: Round | null = null;
  private threadId = '';
  /** The last running total of each thread, and their sum. */
  private readonly totals = new Map<string, Usage>();
  private readonly sum = usageOf();

  constructor(private readonly builder: Builder) {
    this.items = new Items(builder);
  }

  record(record: Node): void {
    const { builder } = this;
    const type = record.at('type').string ?? '';
    if (type === 'thread.started' || type === 'session.created') this.startRun(record);
    else if (type === 'turn.started') this.startTurn(record);
    else if (type === 'turn.completed') this.complete(record);
    else if (type === 'turn.failed') this.fail(record);
    else if (type === 'error') builder.marker(record, 'error', 'Error', record.at('message'));
    else if (/^item\.(?:started|updated|completed)$/.test(type)) {
      if (!builder.current) this.startTurn(record);
      this.items.read(record, type === 'item.completed');
    } else builder.unknown(record, sentenceCase(type) || 'Record without a type');
  }

  private startRun(record: Node): void {
    const { builder } = this;
    describeSession(builder.trace, record, { thread_id: 'Thread' });
    this.threadId = record.first('thread_id', 'session_id').string ?? '';
    this.items.startRun();
    // The run before this one may have been killed.
    builder.turn.callsDropped();
    builder.turn.working();
    builder.note(record, 'Thread started');
  }

  private startTurn(record: Node): Round {
    const { builder } = this;
    this.turn = builder.round(record, { noun: 'Turn' });
    amend(this.turn, { sumsRequests: true });
    builder.turn.movedOn(this.turn);
    builder.turn.working();
    return this.turn;
  }

  private complete(record: Node): void {
    const { builder } = this;
    const turn = this.turn ?? this.startTurn(record);
    turn.alsoAt(record.ref());
    this.turn = null;
    builder.turn.ended('completed');
    builder.saw.failures.add(null);
    const usage = record.at('usage').exists && validate(builder, record.at('usage'), usageSchema, 'token usage');
    if (usage) this.count(turn, usageOf(toUsage(usage)));
  }

  private count(turn: Round, total: Usage): void {
    const { builder, sum } = this;
    const previous = this.totals.get(this.threadId) ?? null;
    this.totals.set(this.threadId, total);
    subtractUsage(sum, previous);
    addUsage(sum, total);
    builder.recordTotals(sum);
    builder.trace.usageNotes.add("Each turn reports the thread's running total, so the last report counts.");

    const share = { ...total };
    subtractUsage(share, previous);
    if (Object.values(share).every((count) => (count ?? 0) >= 0)) builder.setUsage(turn, share);
  }

  private fail(record: Node): void {
    const { builder } = this;
    failTurn(builder, record, record.at('error'));
    this.turn = null;
    builder.trace.usageIsLowerBound = true;
    builder.trace.usageNotes.add('A turn that fails reports no tokens.');
  }
}

function isExecEvent(record: unknown): boolean {
  const type = valueAt(record, 'type');
  if (type === 'thread.started') return typeof valueAt(record, 'thread_id') === 'string';
  const item = valueAt(record, 'item');
  const itemType = valueAt(item, 'type') ?? valueAt(item, 'item_type');
  const isItemEvent = type === 'item.started' || type === 'item.completed';
  return isItemEvent && typeof itemType === 'string' && /^item_\d+$/.test(asString(valueAt(item, 'id')));
}

/** What `codex exec --json` prints. */
export const codexExec: Format = {
  id: 'codex-exec',
  label: 'Codex exec output',
  traits: { cacheAccounting: 'included' },
  recognise: ({ records }) => records.some(isExecEvent),
  readRecords: ({ builder }) => new ExecReader(builder),
};
