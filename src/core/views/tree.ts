// The Tool Calls tree. A node's key says how to list its children, so the tree keeps no state here.
import * as z from 'zod';
import { formatCount } from '../display/units';
import { countWhile } from '../lists';
import type { Call, Entry, Round, TraceEvent } from '../model/events';
import type { Trace } from '../model/trace';
import { type EventId, isFailure } from '../model/values';
import { maskLabels } from '../secrets/masking';
import type { Inspection } from './inspection';
import type { TreeOptions } from './params';
import { ancestorsOf } from './row-list';
import { FailureCounts } from './tree-failures';
import { callsOf, countOf, type Group, type Item, slowestMs, totalMs, treeRowOf } from './tree-rows';
import type { TreeNode } from './types';

/** VS Code's trees have no paging. */
const MAX_SIBLINGS = 500;
/** With more rounds than this, a list of them is too long to scan. */
const FEW_ROUNDS = 30;

/** The item, and for a range the index of its first child. */
const keySchema = z.tuple([
  z.enum(['root', 'call', 'prompt', 'round', 'tool']),
  z.union([z.number(), z.string()]),
  z.number().optional(),
]);
type NodeKey = z.infer<typeof keySchema>;

function keyOf(item: Item): NodeKey {
  return [item.type, item.type === 'tool' ? item.name : item.event.id];
}

class CallTree {
  private readonly children = new Map<string, Item[]>();
  private readonly groups = new Map<Entry | Round | string, Group>();
  /** The nodes of full ranges, each with the id of its latest call. */
  private readonly ranges = new Map<string, { node: TreeNode; lastId: EventId }>();
  private seen = { calls: 0, failureChanges: 0 };
  private failures: FailureCounts;

  constructor(
    private readonly trace: Trace,
    calls: readonly Call[],
    private readonly options: TreeOptions,
  ) {
    this.failures = new FailureCounts(options);
    for (const call of options.failuresOnly ? this.leadingToFailures(calls) : calls) this.add(call);
    if (options.sortBy === 'order') return;
    const weigh = (item: Item): number => (item.type === 'tool' ? (totalMs(item) ?? -1) : slowestMs(item));
    for (const items of this.children.values()) {
      const weights = new Map(items.map((item) => [item, weigh(item)]));
      items.sort((a, b) => (weights.get(b) ?? 0) - (weights.get(a) ?? 0));
    }
  }

  /** Takes up what a trace has gained. Only for a tree of all its calls, by prompt or round and in order. */
  catchUp(): this {
    const { calls, failureChanges } = this.trace;
    if (calls.length === this.seen.calls && failureChanges.length === this.seen.failureChanges) return this;
    this.failures = new FailureCounts(this.options);
    let changedFrom = Infinity;
    for (const call of this.ranges.size > 0 ? failureChanges.slice(this.seen.failureChanges) : [])
      changedFrom = Math.min(changedFrom, (ancestorsOf(call).at(-1) ?? call).id);
    for (const call of calls.slice(this.seen.calls)) {
      this.add(call);
      const group = this.groupOf(call);
      changedFrom = Math.min(changedFrom, group && typeof group !== 'string' ? group.id : call.id);
    }
    for (const [key, { lastId }] of this.ranges) if (lastId >= changedFrom) this.ranges.delete(key);
    this.seen = { calls: calls.length, failureChanges: failureChanges.length };
    return this;
  }

  nodesUnder([type, id, from]: NodeKey): TreeNode[] {
    const items = this.itemsUnder([type, id]);
    if (from !== undefined) return items.slice(from, from + MAX_SIBLINGS).map((item) => this.nodeOf(item));
    if (items.length <= MAX_SIBLINGS) return items.map((item) => this.nodeOf(item));
    return Array.from({ length: Math.ceil(items.length / MAX_SIBLINGS) }, (_, index) =>
      this.rangeOf([type, id], index * MAX_SIBLINGS),
    );
  }

  pathTo(target: Call): TreeNode[] {
    const path: TreeNode[] = [];
    for (let item: Item | null = { type: 'call', event: target }; item;) {
      const parent = this.parentOf(item);
      const parentKey: NodeKey = parent ? keyOf(parent) : ['root', 0];
      const siblings = this.itemsUnder(parentKey);
      const [type, id] = keyOf(item);
      const index = siblings.findIndex((sibling) => sibling.type === type && keyOf(sibling)[1] === id);
      if (index < 0) return [];
      path.push(this.nodeOf(item));
      if (siblings.length > MAX_SIBLINGS) path.push(this.rangeOf(parentKey, index - (index % MAX_SIBLINGS)));
      item = parent;
    }
    return path.reverse();
  }

  /** Unless they are grouped by tool, the calls that lead down to a failure stay too. */
  private leadingToFailures(calls: readonly Call[]): Call[] {
    const kept = new Set<TraceEvent>();
    for (const call of calls.filter((each) => isFailure(each.status))) {
      kept.add(call);
      if (this.options.groupBy === 'tool') continue;
      for (let { parent }: TraceEvent = call; parent && !kept.has(parent); parent = parent.parent) kept.add(parent);
    }
    return calls.filter((call) => kept.has(call));
  }

  private groupOf(call: Call): Entry | Round | string | null {
    if (this.options.groupBy === 'tool') return call.name;
    if (this.options.groupBy === 'round') return call.round?.parent === call.parent ? call.round : null;
    if (call.parent) return null;
    const { prompts } = this.trace;
    return prompts[countWhile(prompts, ({ id }) => id < call.id) - 1] ?? null;
  }

  private parentOf(item: Item): Item | null {
    if (item.type === 'tool') return null;
    const group = item.type === 'call' ? this.groupOf(item.event) : null;
    if (group !== null) return this.groups.get(group) ?? null;
    const { parent } = item.event;
    return parent?.kind === 'call' ? { type: 'call', event: parent } : null;
  }

  private add(call: Call): void {
    const group = this.groupOf(call);
    if (group !== null && !this.groups.get(group)?.calls.push(call)) {
      const calls = [call];
      const item: Group =
        typeof group === 'string'
          ? { type: 'tool', name: group, calls }
          : group.kind === 'round'
            ? { type: 'round', event: group, calls }
            : { type: 'prompt', event: group, calls };
      this.groups.set(group, item);
      this.attach(item);
    }
    this.attach({ type: 'call', event: call });
  }

  private attach(item: Item): void {
    const parent = this.parentOf(item);
    const key = (parent ? keyOf(parent) : ['root', 0]).join();
    if (!this.children.get(key)?.push(item)) this.children.set(key, [item]);
  }

  private itemsUnder([type, id]: NodeKey): Item[] {
    return this.children.get([type, id].join()) ?? [];
  }

  private rangeOf([type, id]: NodeKey, from: number): TreeNode {
    const key = JSON.stringify([type, id, from]);
    const known = this.ranges.get(key);
    if (known) return known.node;
    const items = this.itemsUnder([type, id]).slice(from, from + MAX_SIBLINGS);
    const calls = items.flatMap(callsOf);
    const node: TreeNode = {
      key,
      type: 'range',
      label: `${formatCount(from + 1)} to ${formatCount(from + items.length)}`,
      description: countOf(calls),
      event: null,
      status: this.failures.among(calls) > 0 ? 'error' : null,
      childCount: items.length,
    };
    const lastId = calls.reduce((last, call) => Math.max(last, call.id), 0);
    if (items.length === MAX_SIBLINGS) this.ranges.set(key, { node, lastId });
    return node;
  }

  /** Masked here, since the ranges of a long run hold no text of the trace, and are many. */
  private nodeOf(item: Item): TreeNode {
    const key = keyOf(item);
    const childCount = this.itemsUnder(key).length;
    return {
      key: JSON.stringify(key),
      type: item.type,
      childCount,
      ...maskLabels(treeRowOf(item, this.options, this.failures)),
    };
  }
}

/** The usual trees only gain calls at their end, so they outlive a change. In the others, any call can move. */
const usualTrees = { prompt: new WeakMap<Trace, CallTree>(), round: new WeakMap<Trace, CallTree>() };

function treeFor(inspection: Inspection, options: TreeOptions): CallTree {
  const { trace } = inspection;
  if (options.groupBy === 'tool' || options.sortBy !== 'order' || options.failuresOnly) {
    return inspection.remember(`tree ${JSON.stringify(options)}`, () => new CallTree(trace, trace.calls, options));
  }
  const trees = usualTrees[options.groupBy];
  const tree = trees.get(trace) ?? new CallTree(trace, [], options);
  trees.set(trace, tree);
  return tree.catchUp();
}

/** The grouping for a user who has chosen none. */
export function suitedGrouping({ trace }: Inspection): TreeOptions['groupBy'] {
  return trace.main.tally.rounds > FEW_ROUNDS && trace.prompts.length > 1 ? 'prompt' : 'round';
}

export function treeNodes(
  inspection: Inspection,
  { options, key }: { options: TreeOptions; key: string | null },
): TreeNode[] {
  return treeFor(inspection, options).nodesUnder(key === null ? ['root', 0] : keySchema.parse(JSON.parse(key)));
}

export function treePath(inspection: Inspection, { options, id }: { options: TreeOptions; id: EventId }): TreeNode[] {
  const event = inspection.event(id);
  return event.kind === 'call' ? treeFor(inspection, options).pathTo(event) : [];
}
