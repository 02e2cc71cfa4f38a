// One trace's spans as a tree, and which of them tell of the same thing.
import { withItem } from '../../lists';
import { readArguments } from '../../model/body';
import type { Builder } from '../../model/builder';
import { Lineage } from '../../model/lineage';
import { unpack } from '../../model/packing';
import { Node } from '../../source/node';
import { digestOf } from '../shared/digest';
import type { SpanAdapter } from './adapter';
import { reopen, type Span, type ToolFacts } from './span';

/** Shared, and never added to. */
const NO_ECHOES: Branch[] = [];

export class Branch {
  parent: Branch | null = null;
  children: Branch[] | undefined;
  /** Its start, but never before its parent's: the clocks of two services differ. */
  order = 0n;
  /** No span of the agent lies above it. */
  isTop = true;
  hasModelBeneath = false;
  hasUsageBeneath = false;
  hasFailureBeneath = false;
  /** The nearest model span above, within the same agent. */
  outerModel: Branch | null = null;
  innerModels = 0;
  /** The nearest tool span above, with no request or agent between. */
  outerTool: Branch | null = null;
  /** The spans that other layers of instrumentation wrote for the same request or call. */
  echoes = NO_ECHOES;
  /** The span that stands for this one. */
  echoOf: Branch | null = null;

  constructor(
    public span: Span,
    readonly number: number,
  ) {}

  get countsUsage(): boolean {
    return this.span.hasUsage && !this.hasUsageBeneath;
  }

  addEcho(echo: Branch): void {
    this.echoes = withItem(this.echoes, echo);
    echo.echoOf = this;
  }
}

export interface Tree {
  /** In the order of their starts, and each after its parent. */
  branches: Branch[];
  /** Earlier exports of spans that were sent again. */
  repeats: Span[];
}

export function byOrder(a: { order: bigint }, b: { order: bigint }): number {
  return a.order < b.order ? -1 : a.order > b.order ? 1 : 0;
}

interface Distinct {
  branches: Branch[];
  /** The first span that has each id. */
  byId: Map<string | null, Branch>;
  repeats: Span[];
}

function withoutRepeats(builder: Builder, adapter: SpanAdapter, spans: readonly Span[]): Distinct {
  const { branches, byId, repeats }: Distinct = { branches: [], byId: new Map(), repeats: [] };
  for (const span of spans) {
    const first = byId.get(span.id);
    if (first?.span.name === span.name && first.span.start === span.start) {
      repeats.push(first.span);
      first.span = span;
      continue;
    }
    const branch = new Branch(span, branches.length);
    branches.push(branch);
    if (span.id === null) continue;
    builder.saw.id((first && reopen(adapter, span).get('id')) ?? span.ref, span.id, 'span', first?.span.ref);
    if (!first) byId.set(span.id, branch);
  }
  return { branches, byId, repeats };
}

/** A missing parent is routine and makes a root. So does the link that closes a loop, which is reported. */
function link(builder: Builder, { branches, byId }: Distinct): void {
  const lineage = new Lineage();
  lineage.expectsParents = false;
  builder.trace.lineages.push(lineage);
  // A root is exported last, and each of its children would be kept waiting for it.
  for (const { span } of byId.values()) if (span.id && !byId.has(span.parentId)) lineage.add(span.id, span.ref);
  for (const branch of branches) {
    const { id, parentId, parentToken, ref } = branch.span;
    const parent = byId.get(parentId);
    const { file, start, end, path } = unpack(parentToken, ref.file, ref.start, ref.end) ?? ref;
    const loops = lineage.cycles.length;
    if (id !== null) lineage.add(id, ref, parent && new Node(parentId, file, start, end, path));
    if (!parent || lineage.cycles.length > loops) continue;
    branch.parent = parent;
    parent.children = withItem(parent.children, branch);
  }
}

function parentsFirst(branches: readonly Branch[]): Branch[] {
  const ordered = branches.filter(({ parent }) => !parent);
  for (const branch of ordered) {
    const { parent, span, children } = branch;
    branch.order = span.start ?? 0n;
    for (const child of children ?? []) ordered.push(child);
    if (!parent) continue;
    if (parent.order > branch.order) branch.order = parent.order;
    const { role } = parent.span;
    branch.isTop = parent.isTop && role === 'other';
    if (role !== 'tool' && role !== 'agent') branch.outerModel = role === 'model' ? parent : parent.outerModel;
    if (role !== 'model' && role !== 'agent') branch.outerTool = role === 'tool' ? parent : parent.outerTool;
    if (span.role === 'model' && branch.outerModel) branch.outerModel.innerModels++;
  }
  return ordered;
}

/** A tool's sub-agent has spend and failures of its own, so nothing is passed up through a tool. */
function passUp({ parent, span, hasModelBeneath, hasUsageBeneath, hasFailureBeneath }: Branch): void {
  if (!parent || span.role === 'tool') return;
  parent.hasModelBeneath ||= hasModelBeneath || span.role === 'model';
  parent.hasUsageBeneath ||= hasUsageBeneath || span.hasUsage;
  parent.hasFailureBeneath ||= hasFailureBeneath || (span.failure !== null && span.role === 'model');
}

function joinModelLayers(branches: readonly Branch[]): void {
  for (const branch of branches) {
    if (branch.span.role !== 'model' || branch.innerModels > 0) continue;
    for (let outer = branch.outerModel; outer?.innerModels === 1; outer = outer.outerModel) branch.addEcho(outer);
  }
}

/** A framework may put the name of an MCP server before that of its tool. */
function relayOf({ span: { tool }, outerTool }: Branch): Branch | null {
  const outer = outerTool?.span.tool;
  if (!tool || !outer || !(tool.mayBeRelayed || outer.mayBeRelayed)) return null;
  const hasOtherId = tool.callId !== null && outer.callId !== null && tool.callId !== outer.callId;
  const prefix = outer.name.endsWith(tool.name) && outer.name.slice(0, -tool.name.length);
  return prefix !== false && !/[a-z\d]$/i.test(prefix) && !hasOtherId ? (outerTool.echoOf ?? outerTool) : null;
}

/** Some providers number their calls afresh in each response, so an equal id alone doesn't make one call. */
function joinToolLayers(branches: readonly Branch[]): void {
  const digests = new Map<ToolFacts, string>();
  const argumentsOf = (tool: ToolFacts): string => {
    if (!digests.has(tool)) digests.set(tool, digestOf(readArguments(tool.arguments)));
    return digests.get(tool) ?? '';
  };
  const byCallId = new Map<string, Branch>();
  for (const branch of branches) {
    const { tool } = branch.span;
    const relay = relayOf(branch);
    relay?.addEcho(branch);
    if (relay || !tool?.callId) continue;
    const first = byCallId.get(tool.callId);
    const isAlike = first?.span.tool?.name === tool.name && argumentsOf(first.span.tool) === argumentsOf(tool);
    if (first && (isAlike || branch.order < (first.span.end ?? 0n))) first.addEcho(branch);
    else byCallId.set(tool.callId, branch);
  }
}

export function treeOf(builder: Builder, spans: readonly Span[], adapter: SpanAdapter): Tree {
  const distinct = withoutRepeats(builder, adapter, spans);
  link(builder, distinct);
  const branches = parentsFirst(distinct.branches);
  branches.toReversed().forEach(passUp);
  branches.sort(byOrder);
  joinModelLayers(branches);
  joinToolLayers(branches);
  return { branches, repeats: distinct.repeats };
}
