import * as z from 'zod';
import { sentenceCase } from '../../../display/words';
import type { Builder } from '../../../model/builder';
import { amend, type Call, type Entry } from '../../../model/events';
import { recordChanges } from '../../../model/file-changes';
import { decoders } from '../../../source/decoders';
import { type Node, valueAt } from '../../../source/node';
import { activityOf, judgeReport } from '../activity';
import { SubAgents } from '../sub-agents';
import { validateOrShow } from '../../shared/validate';

const itemSchema = z.object({ id: z.string() });

const TOOL_ITEMS = new Set(['command_execution', 'file_change', 'mcp_tool_call', 'web_search', 'collab_tool_call']);

const AS = decoders('codex.exec', {
  plan: (items: unknown) => ({
    plan: (Array.isArray(items) ? items : []).map((item) => ({
      step: valueAt(item, 'text'),
      status: valueAt(item, 'completed') === true ? 'completed' : 'pending',
    })),
  }),
});

/** An item is printed whole each time it starts, changes or completes; it gets one row, with its latest state. */
export class Items {
  private readonly byId = new Map<string, Entry | Call>();
  private readonly subAgents: SubAgents;

  constructor(private readonly builder: Builder) {
    this.subAgents = new SubAgents(builder);
  }

  /** Ids start again with each run. */
  startRun(): void {
    this.byId.clear();
  }

  read(record: Node, isComplete: boolean): void {
    const item = record.at('item');
    const id = validateOrShow(this.builder, item, itemSchema, 'item')?.id;
    if (id === undefined) return;
    const type = item.first('type', 'item_type').string ?? 'item';
    const known = this.byId.get(id);
    const call = known?.kind === 'call' ? known : undefined;
    if (TOOL_ITEMS.has(type)) this.byId.set(id, this.tool(record, type, call, isComplete));
    else if (type === 'todo_list') this.byId.set(id, this.plan(record, call));
    else this.byId.set(id, this.say(record, type, known?.kind === 'call' ? undefined : known));
  }

  private tool(record: Node, type: string, known: Call | undefined, isComplete: boolean): Call {
    const { builder } = this;
    const item = record.at('item');
    const { name, input, output, changes } = activityOf(item, type);
    const call = known ?? builder.call(record, { id: item.at('id'), name, input });
    if (changes) recordChanges(call, changes);
    if (isComplete) {
      const { status, badge } = judgeReport(item);
      if (!builder.result(record, item.at('id'), { status, output })) return call;
      if (badge) amend(call, { badge });
      this.subAgents.read(call, item);
    } else if (known) known.alsoAt(record.ref());
    // A search starts before its query is known.
    if (input.exists) call.input = input.ref();
    return call;
  }

  private plan(record: Node, known: Call | undefined): Call {
    const input = record.at('item', 'items').via(AS.plan);
    if (known) {
      known.input = input.ref();
      known.alsoAt(record.ref());
      return known;
    }
    const id = record.at('item', 'id');
    const call = this.builder.call(record, { id, name: 'update_plan', input, extra: { uncounted: true } });
    return this.builder.finish(call, record, { status: 'ok' });
  }

  private say(record: Node, type: string, known: Entry | undefined): Entry {
    const { builder } = this;
    const text = record.at('item', type === 'error' ? 'message' : 'text');
    if (known) {
      if (text.exists) builder.replace(known, text);
      known.alsoAt(record.ref());
      return known;
    }
    if (/^(?:agent_message|assistant_message|plan)$/.test(type)) return builder.text(record, text);
    if (type === 'reasoning') return builder.reasoning(record, text, text.string ? undefined : { sealed: 'hidden' });
    // An error item is a warning: the turn goes on.
    if (type === 'error') return builder.marker(record, 'info', 'Warning', text);
    return builder.unknown(record, sentenceCase(type));
  }
}
