// The Tool Calls tree. A node's key says how to list its children, so the tree keeps no state here.
import * as z from 'zod';
import { isWait, toolMsOf } from '../analysis/time/waits';
import { dotted, oneLine } from '../display/text';
import { formatCount, formatDuration, plural } from '../display/units';
import { CALL_STATUS_WORDS } from '../display/words';
import { type Call, isCounted, type Round, statusOf, type TraceEvent } from '../model/events';
import type { Trace } from '../model/trace';
import { addKnown } from '../model/usage';
import { type EventId, isFailure } from '../model/values';
import { narrowHeadline } from './cards';
import type { Inspection } from './inspection';
import { labelOf } from './lines';
import type { TreeOptions } from './params';
import type { TreeNode } from './types';

/** VS Code's trees have no paging. */
const MAX_SIBLINGS = 500;

type Item =
  | { type: 'call'; call: Call }
  | { type: 'round'; round: Round; calls: Call[] }
  | { type: 'tool'; name: string; calls: Call[] };

/** The item, and for a range the index of its first child. */
const keySchema = z.tuple([
  z.enum(['root', 'call', 'round', 'tool']),
  z.union([z.number(), z.string()]),
  z.number().optional(),
]);
type NodeKey = z.infer<typeof keySchema>;

function keyOf(item: Item): NodeKey {
  return [item.type, item.type === 'call' ? item.call.id : item.type === 'round' ? item.round.id : item.name];
}

/** Calls that the totals leave out are counted separately, so that the tree and the totals agree. */
function countOf(calls: readonly Call[]): string {
  const counted = calls.filter(isCounted).length;
  const rest = calls.length - counted;
  return plural(counted, 'call') + (rest > 0 ? `, ${formatCount(rest)} not counted` : '');
}

function callsOf(item: Item): Call[] {
  return item.type === 'call' ? [item.call] : item.calls;
}

function slowest(item: Item): number {
  return callsOf(item).reduce((most, call) => Math.max(most, toolMsOf(call) ?? -1), -1);
}

function totalMs(item: Item): number | null {
  return callsOf(item).reduce<number | null>((sum, call) => addKnown(sum, toolMsOf(call)), null);
}

class CallTree {
  private readonly children = new Map<string, Item[]>();
  private readonly groups = new Map<Round | string, Item & { calls: Call[] }>();
  /** The nodes of full ranges, each with the id of its latest call. */
  private readonly ranges = new Map<string, { node: TreeNode; lastId: EventId }>();
  private seen = { calls: 0, failureChanges: 0 };

  constructor(
    calls: readonly Call[],
    private readonly options: TreeOptions,
  ) {
    for (const call of options.failuresOnly ? this.failuresIn(calls) : calls) this.add(call);
    if (options.sortBy === 'order') return;
    const weigh = (item: Item): number => (item.type === 'tool' ? (totalMs(item) ?? -1) : slowest(item));
    for (const items of this.children.values()) {
      const weights = new Map(items.map((item) => [item, weigh(item)]));
      items.sort((a, b) => (weights.get(b) ?? 0) - (weights.get(a) ?? 0));
    }
  }

  /** Takes up what a trace has gained. Only for a tree of all its calls, by round and in order. */
  catchUp({ calls, failureChanges }: Trace): this {
    let changedFrom = Infinity;
    for (const { id } of failureChanges.slice(this.seen.failureChanges)) changedFrom = Math.min(changedFrom, id);
    for (const call of calls.slice(this.seen.calls)) {
      this.add(call);
      changedFrom = Math.min(changedFrom, call.round?.id ?? call.id);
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
    for (let item: Item | null = { type: 'call', call: target }; item;) {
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

  /** By round, the calls that lead down to a failure stay too. */
  private failuresIn(calls: readonly Call[]): Call[] {
    const kept = new Set<TraceEvent>();
    for (const call of calls.filter((each) => isFailure(each.status))) {
      kept.add(call);
      if (this.options.groupBy === 'tool') continue;
      for (let { parent }: TraceEvent = call; parent && !kept.has(parent); parent = parent.parent) kept.add(parent);
    }
    return calls.filter((call) => kept.has(call));
  }

  private groupOf(call: Call): Round | string | null {
    if (this.options.groupBy === 'tool') return call.name;
    return call.round?.parent === call.parent ? call.round : null;
  }

  private parentOf(item: Item): Item | null {
    if (item.type === 'tool') return null;
    const group = item.type === 'call' ? this.groupOf(item.call) : null;
    if (group !== null) return this.groups.get(group) ?? null;
    const { parent } = item.type === 'call' ? item.call : item.round;
    return parent?.kind === 'call' ? { type: 'call', call: parent } : null;
  }

  private add(call: Call): void {
    const group = this.groupOf(call);
    if (group !== null && !this.groups.get(group)?.calls.push(call)) {
      const item =
        typeof group === 'string'
          ? { type: 'tool' as const, name: group, calls: [call] }
          : { type: 'round' as const, round: group, calls: [call] };
      this.groups.set(group, item);
      this.attach(item);
    }
    this.attach({ type: 'call', call });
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
      status: calls.some(({ status }) => isFailure(status)) ? 'error' : null,
      childCount: items.length,
    };
    const lastId = calls.reduce((last, call) => Math.max(last, call.id), 0);
    if (items.length === MAX_SIBLINGS) this.ranges.set(key, { node, lastId });
    return node;
  }

  private nodeOf(item: Item): TreeNode {
    const base = { key: JSON.stringify(keyOf(item)), type: item.type, childCount: this.itemsUnder(keyOf(item)).length };
    if (item.type === 'call') {
      const { call } = item;
      const status = statusOf(call);
      const figure =
        call.durationMs === null
          ? status !== 'ok' && status !== 'unknown' && CALL_STATUS_WORDS[status]
          : `${isWait(call) ? 'waited ' : ''}${formatDuration(call.durationMs)}`;
      return {
        ...base,
        label: labelOf(call),
        description: dotted(figure, narrowHeadline(call)),
        event: call.id,
        status,
      };
    }

    const failed = item.calls.filter(({ status }) => isFailure(status)).length;
    const counts = dotted(countOf(item.calls), failed > 0 && `${formatCount(failed)} failed`);
    const status = failed ? 'error' : null;
    if (item.type === 'tool') {
      const total = totalMs(item);
      return {
        ...base,
        label: oneLine(item.name),
        description: dotted(total !== null && formatDuration(total), counts),
        event: null,
        status,
      };
    }
    const { round } = item;
    const isRanked = this.options.sortBy === 'duration' && slowest(item) >= 0;
    const time = isRanked
      ? `slowest call ${formatDuration(slowest(item))}`
      : round.durationMs !== null && formatDuration(round.durationMs);
    return { ...base, label: labelOf(round), description: dotted(time, counts), event: round.id, status };
  }
}

/** The usual tree only gains calls at its end, so it outlives a change. In the others, any call can move. */
const usualTrees = new WeakMap<Trace, CallTree>();

function treeFor(inspection: Inspection, options: TreeOptions): CallTree {
  const { trace } = inspection;
  if (options.groupBy !== 'round' || options.sortBy !== 'order' || options.failuresOnly) {
    return inspection.remember(`tree ${JSON.stringify(options)}`, () => new CallTree(trace.calls, options));
  }
  const tree = usualTrees.get(trace) ?? new CallTree([], options);
  usualTrees.set(trace, tree);
  return tree.catchUp(trace);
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
