import * as vscode from 'vscode';
import { CALL_STATUS_WORDS } from '../../core/display/words';
import { type TreeOptions, treeOptionsSchema } from '../../core/views/params';
import type { TreeNode } from '../../core/views/types';
import { signalOf } from '../cancellation';
import { command, setContext } from '../contributions';
import { asLabel, asMarkdown } from '../display/escape';
import { eventHover } from '../display/event-hover';
import { reveal } from '../navigation/reveal';
import { showSource } from '../navigation/show-source';
import { logFailure } from '../report';
import type { Services } from '../services';
import type { TraceHandle } from '../traces/trace-handle';
import { statusIcon } from './icons';
import { TraceView } from './trace-view';

const OPTIONS_KEY = 'toolCallOptions';
/** Set once the user picks a grouping. The options can't tell: they are saved with the default too. */
const CHOSEN_KEY = 'toolCallGroupingIsChosen';
const DEFAULT_OPTIONS: TreeOptions = { groupBy: 'round', sortBy: 'order', failuresOnly: false };
/** Up to this many groups start open: each costs a query, and a long run is easier to scan closed. */
const MOST_OPEN_GROUPS = 30;

const TOGGLES: Record<string, Partial<TreeOptions>> = {
  groupByPrompt: { groupBy: 'prompt' },
  groupByRound: { groupBy: 'round' },
  groupByTool: { groupBy: 'tool' },
  sortByOrder: { sortBy: 'order' },
  sortByDuration: { sortBy: 'duration' },
  showFailuresOnly: { failuresOnly: true },
  showAllCalls: { failuresOnly: false },
};

class CallNode {
  constructor(
    readonly trace: TraceHandle,
    readonly data: TreeNode,
    readonly parent: CallNode | undefined,
    readonly startsOpen = false,
  ) {}
}

const GROUP_ICONS: Record<TreeNode['type'], string> = {
  prompt: 'account',
  round: 'comment-discussion',
  tool: 'tools',
  range: 'list-flat',
  call: 'tools',
};

function iconOf({ type, status }: TreeNode): vscode.ThemeIcon {
  if (status && (type === 'call' || status === 'error')) return statusIcon(status);
  return new vscode.ThemeIcon(GROUP_ICONS[type]);
}

class ToolCallsView extends TraceView<CallNode> {
  private options = DEFAULT_OPTIONS;
  /** Until it is, the grouping follows the trace that is shown. */
  private isGroupingChosen: boolean;

  constructor(private readonly services: Services) {
    super('agentTrace.toolCalls', services.active);
    const { workspaceState } = services.context;
    this.apply(treeOptionsSchema.safeParse(workspaceState.get(OPTIONS_KEY)).data ?? {});
    this.isGroupingChosen = workspaceState.get(CHOSEN_KEY) === true || this.options.groupBy === 'tool';
  }

  readonly onDidChangeVisibility = this.view.onDidChangeVisibility;

  setOptions(change: Partial<TreeOptions>): void {
    this.apply(change);
    this.isGroupingChosen ||= change.groupBy !== undefined;
    const { workspaceState } = this.services.context;
    void workspaceState.update(CHOSEN_KEY, this.isGroupingChosen);
    // A filter that outlived the window would look like missing calls.
    void workspaceState.update(OPTIONS_KEY, { ...this.options, failuresOnly: false });
    this.redraw();
  }

  /** Highlights the selected call, without opening a hidden view. */
  async showSelection(): Promise<void> {
    const { trace } = this.active;
    const id = trace && this.services.selection.of(trace)?.id;
    if (!trace || id == null || !this.view.visible) return;
    const [selected] = this.view.selection;
    if (selected?.trace === trace && selected.data.event === id) return;
    const path = await trace.query('treePath', { options: await this.optionsFor(trace), id });
    const node = path.reduce<CallNode | undefined>((parent, data) => new CallNode(trace, data, parent), undefined);
    if (node && trace === this.active.trace) await this.view.reveal(node, { select: true, focus: false });
  }

  getParent(node: CallNode): CallNode | undefined {
    return node.parent;
  }

  getTreeItem(node: CallNode): vscode.TreeItem {
    const { trace, data } = node;
    const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    const label = asLabel(data.label);
    const item = new vscode.TreeItem(label, data.childCount === 0 ? None : node.startsOpen ? Expanded : Collapsed);
    item.id = `${trace.key} ${this.options.groupBy} ${data.key}`;
    item.description = asLabel(data.description);
    item.iconPath = iconOf(data);
    const outcome = data.type === 'call' && data.status ? CALL_STATUS_WORDS[data.status] : '';
    item.accessibilityInformation = { label: [label, outcome, item.description].filter(Boolean).join(', ') };
    if (data.event !== null) {
      item.contextValue = 'event';
      item.command = { title: 'Go to Event', command: 'agentTrace.toolCalls.reveal', arguments: [node] };
    }
    return item;
  }

  async resolveTreeItem(
    item: vscode.TreeItem,
    { trace, data }: CallNode,
    token: vscode.CancellationToken,
  ): Promise<vscode.TreeItem> {
    if (data.event === null) return item;
    const hover = await eventHover(trace, data.event, signalOf(token)).catch(logFailure);
    // A side bar is seldom wide enough for all that a group's row says.
    item.tooltip = data.type === 'call' ? hover : hover?.appendMarkdown(`\n\n---\n\n${asMarkdown(data.description)}`);
    return item;
  }

  protected async rootsOf(trace: TraceHandle): Promise<CallNode[]> {
    const roots = await trace.query('tree', { options: await this.optionsFor(trace), key: null });
    const few = roots.length <= MOST_OPEN_GROUPS;
    const opens = ({ type }: TreeNode): boolean => few && (type === 'round' || (type !== 'call' && roots.length === 1));
    return roots.map((data) => new CallNode(trace, data, undefined, opens(data)));
  }

  protected async childrenOf(parent: CallNode): Promise<CallNode[]> {
    const children = await parent.trace.query('tree', { options: this.options, key: parent.data.key });
    return children.map((data) => new CallNode(parent.trace, data, parent));
  }

  protected emptyMessage(): string {
    return this.options.failuresOnly
      ? 'No tool call failed. Turn off the filter above to see them all.'
      : 'This trace has no tool calls.';
  }

  private apply(change: Partial<TreeOptions>): void {
    this.options = { ...this.options, ...change };
    for (const [name, value] of Object.entries(this.options)) setContext(name, value);
  }

  private async optionsFor(trace: TraceHandle): Promise<TreeOptions> {
    const groupBy = await trace.query('suitedGrouping', {});
    const follows = !this.isGroupingChosen && trace === this.active.trace;
    if (follows && groupBy !== this.options.groupBy) this.apply({ groupBy });
    return this.options;
  }
}

export function toolCallsTree(services: Services): vscode.Disposable[] {
  const tree = new ToolCallsView(services);
  const showSelection = (): void => void tree.showSelection().catch(logFailure);
  const onRow = (name: string, run: (trace: TraceHandle, id: number | null) => Promise<void>): vscode.Disposable =>
    command(`toolCalls.${name}`, (node) => node instanceof CallNode && run(node.trace, node.data.event));
  return [
    tree,
    tree.onDidChangeVisibility(showSelection),
    services.selection.onDidChange(showSelection),
    services.selection.onDidFind(showSelection),
    ...Object.entries(TOGGLES).map(([name, change]) => command(`toolCalls.${name}`, () => tree.setOptions(change))),
    onRow('reveal', (trace, id) => reveal(services, trace, { id }, { in: 'current', preserveFocus: true })),
    onRow('showSource', (trace, id) => showSource(services, trace, { id })),
  ];
}
