// One trace's spans as a tree, and which of them tell of the same thing.
import { quote } from '../../display/text';
import type { Builder } from '../../model/builder';
import { Lineage } from '../../model/lineage';
import { Node, refAt } from '../../source/node';
import { pathIn, PATHS } from './shapes';
import type { Span } from './span';

export class Branch {
  parent: Branch | null = null;
  readonly children: Branch[] = [];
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
  /** Other instrumentation layers' spans for the same request or call, and the one that stands for them. */
  readonly echoes: Branch[] = [];
  echoOf: Branch | null = null;

  constructor(readonly span: Span) {}

  get countsUsage(): boolean {
    return this.span.hasUsage && !this.hasUsageBeneath;
  }

  addEcho(echo: Branch): void {
    this.echoes.push(echo);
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
  return Number(a.order - b.order);
}

function reportSharedId(builder: Builder, span: Span, first: Span): void {
  const idRef = refAt(span.ref, ...(pathIn(span.ref.file.read(span.ref), PATHS.spanId) ?? []));
  const message = `The id ${quote(span.id ?? '')} is also that of the span ${quote(first.name)}, so their children can't be told apart.`;
  const related = [{ ref: first.ref, message: 'The first span with this id' }];
  builder.fault('duplicate-event-id', idRef, message, { related });
}

function withoutRepeats(builder: Builder, spans: readonly Span[], repeats: Span[]): Span[] {
  const kept: Span[] = [];
  const places = new Map<string | null, number>();
  for (const span of spans) {
    const place = places.get(span.id) ?? -1;
    const first = kept[place];
    if (first?.name === span.name && first.start === span.start) {
      repeats.push(first);
      kept[place] = span;
      continue;
    }
    if (first) reportSharedId(builder, span, first);
    else if (span.id !== null) places.set(span.id, kept.length);
    kept.push(span);
  }
  return kept;
}

/** A missing parent is routine and makes a root. So does the link that closes a loop, which is reported. */
function link(builder: Builder, branches: readonly Branch[]): void {
  const byId = new Map<string | null, Branch>();
  for (const branch of branches) if (branch.span.id && !byId.has(branch.span.id)) byId.set(branch.span.id, branch);

  const lineage = new Lineage();
  lineage.expectsParents = false;
  builder.trace.lineages.push(lineage);
  for (const branch of branches) {
    const { id, parentId, parentPath, ref } = branch.span;
    const parent = byId.get(parentId);
    const { file, start, end, path } = refAt(ref, ...parentPath);
    const loops = lineage.cycles.length;
    if (id !== null) lineage.add(id, ref, parent && new Node(parentId, file, start, end, path));
    if (!parent || lineage.cycles.length > loops) continue;
    branch.parent = parent;
    parent.children.push(branch);
  }
}

function parentsFirst(branches: readonly Branch[]): Branch[] {
  const ordered = branches.filter(({ parent }) => !parent);
  for (const branch of ordered) {
    const { parent, span, children } = branch;
    branch.order = span.start ?? 0n;
    for (const child of children) ordered.push(child);
    if (!parent) continue;
    if (parent.order > branch.order) branch.order = parent.order;
    const { role } = parent.span;
    branch.isTop = parent.isTop && role === 'other';
    if (role !== 'tool' && role !== 'agent') branch.outerModel = role === 'model' ? parent : parent.outerModel;
    if (span.role === 'model' && branch.outerModel) branch.outerModel.innerModels++;
  }
  return ordered;
}

/** A tool's sub-agent has spend and failures of its own, so nothing is passed up through a tool. */
function passUp({ parent, span, hasModelBeneath, hasUsageBeneath, hasFailureBeneath }: Branch): void {
  if (!parent || span.role === 'tool') return;
  parent.hasModelBeneath ||= hasModelBeneath || span.role === 'model';
  parent.hasUsageBeneath ||= hasUsageBeneath || span.hasUsage;
  parent.hasFailureBeneath ||= hasFailureBeneath || (span.failed && span.role === 'model');
}

function joinModelLayers(branches: readonly Branch[]): void {
  for (const branch of branches) {
    if (branch.span.role !== 'model' || branch.innerModels > 0) continue;
    for (let outer = branch.outerModel; outer?.innerModels === 1; outer = outer.outerModel) branch.addEcho(outer);
  }
}

/** Some providers number their calls afresh in each response, so an equal id alone doesn't make one call. */
function joinToolLayers(branches: readonly Branch[]): void {
  const byCallId = new Map<string, Branch>();
  for (const branch of branches) {
    const { tool } = branch.span;
    if (!tool?.callId) continue;
    const first = byCallId.get(tool.callId);
    const isAlike = first?.span.tool?.name === tool.name && first.span.tool.digest === tool.digest;
    if (first && (isAlike || branch.order < (first.span.end ?? 0n))) first.addEcho(branch);
    else byCallId.set(tool.callId, branch);
  }
}

export function treeOf(builder: Builder, spans: readonly Span[]): Tree {
  const repeats: Span[] = [];
  const unordered = withoutRepeats(builder, spans, repeats).map((span) => new Branch(span));
  link(builder, unordered);
  const branches = parentsFirst(unordered);
  branches.toReversed().forEach(passUp);
  branches.sort(byOrder);
  joinModelLayers(branches);
  joinToolLayers(branches);
  return { branches, repeats };
}
