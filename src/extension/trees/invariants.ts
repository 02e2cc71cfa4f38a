import * as vscode from 'vscode';
import { formatCount, plural } from '../../core/display/units';
import type { Verdict } from '../../core';
import type { FindingView, InvariantView } from '../../core/views/types';
import { command } from '../contributions';
import { asLabel, asMarkdown } from '../display/escape';
import { openText } from '../navigation/open-editor';
import { rangeOf } from '../navigation/ranges';
import { reveal } from '../navigation/reveal';
import { targetOf } from '../navigation/selection';
import { logFailure } from '../report';
import type { Services } from '../services';
import type { TraceHandle } from '../traces/trace-handle';
import { pathOf, uriIn } from '../traces/uris';
import { SEVERITY_ICONS, VERDICT_ICONS } from './icons';
import { TraceView } from './trace-view';

const VERDICT_WORDS: Record<Verdict, string> = { violated: 'Violated', held: 'Held', 'not-evaluated': 'Not evaluated' };
const VERDICT_ORDER: Verdict[] = ['violated', 'held', 'not-evaluated'];
const TOOLTIP_LENGTH = 600;
const { None, Collapsed, Expanded } = vscode.TreeItemCollapsibleState;

/** The whole tree is small, so it is built at once, as items. */
class InvariantItem extends vscode.TreeItem {
  children: InvariantItem[] = [];
  invariant?: InvariantView;
  finding?: FindingView;

  constructor(
    readonly trace: TraceHandle,
    override readonly id: string,
    label: string,
  ) {
    super(asLabel(label), None);
  }

  leadsTo(name: 'reveal' | 'showDeclaration'): void {
    this.command = { title: 'Go To', command: `agentTrace.invariants.${name}`, arguments: [this] };
  }
}

function findingItem(parent: InvariantItem, finding: FindingView, index: number): InvariantItem {
  const item = new InvariantItem(parent.trace, `${parent.id} ${index}`, finding.message);
  item.finding = finding;
  item.invariant = parent.invariant;
  item.contextValue = parent.contextValue;
  item.description = `line ${formatCount(finding.location.line)}`;
  item.iconPath = SEVERITY_ICONS[finding.severity];
  item.tooltip = new vscode.MarkdownString(asMarkdown(finding.message, TOOLTIP_LENGTH));
  item.leadsTo('reveal');
  return item;
}

function invariantItem(trace: TraceHandle, invariant: InvariantView, index: number): InvariantItem {
  const { verdict, findings, findingCount, declaration } = invariant;
  const item = new InvariantItem(trace, `${trace.key} ${verdict} ${index}`, invariant.label);
  item.invariant = invariant;
  item.finding = findings[0];
  item.description = asLabel(invariant.reason.replace(/\.$/, ''));
  item.iconPath =
    verdict === 'violated' && item.finding ? SEVERITY_ICONS[item.finding.severity] : VERDICT_ICONS[verdict];
  item.accessibilityInformation = {
    label: asLabel(`${invariant.label}, ${VERDICT_WORDS[verdict]}, ${invariant.reason}`),
  };
  item.contextValue = declaration ? 'declared' : undefined;
  if (item.finding) item.leadsTo('reveal');
  else if (declaration) item.leadsTo('showDeclaration');

  item.children = findings.map((finding, position) => findingItem(item, finding, position));
  if (findingCount > findings.length) {
    const rest = `${plural(findingCount - findings.length, 'more finding')} in the inspector`;
    item.children.push(new InvariantItem(trace, `${item.id} rest`, rest));
  }
  if (item.children.length > 0) item.collapsibleState = Collapsed;
  return item;
}

function groupItem(trace: TraceHandle, id: string, label: string, children: InvariantItem[]): InvariantItem {
  const group = new InvariantItem(trace, id, label);
  group.children = children;
  group.description = formatCount(children.length);
  group.collapsibleState = Collapsed;
  return group;
}

function verdictItem(trace: TraceHandle, verdict: Verdict, all: InvariantItem[]): InvariantItem {
  const items = all.filter((item) => item.invariant?.verdict === verdict);
  const declared = items.filter((item) => item.invariant?.source === 'declared');
  const group = groupItem(trace, `${trace.key} ${verdict} ${declared.length > 0}`, VERDICT_WORDS[verdict], items);
  group.iconPath = VERDICT_ICONS[verdict];
  if (verdict === 'violated' || declared.length > 0) group.collapsibleState = Expanded;

  // Built-in rules are grouped, or the few declared invariants would be hard to find among them.
  const rules = items.filter((item) => item.invariant?.source === 'rule');
  if (verdict !== 'violated' && declared.length > 0 && rules.length > 0) {
    const folded = groupItem(trace, `${group.id} rules`, 'Built-in rules', rules);
    folded.iconPath = new vscode.ThemeIcon('checklist');
    group.children = [...declared, folded];
  }
  return group;
}

class InvariantsView extends TraceView<InvariantItem> {
  getTreeItem(item: InvariantItem): vscode.TreeItem {
    return item;
  }

  async resolveTreeItem(item: vscode.TreeItem, { trace, invariant }: InvariantItem): Promise<vscode.TreeItem> {
    if (!invariant) return item;
    const isRule = invariant.source === 'rule';
    const help = isRule ? await trace.query('ruleHelp', { rule: invariant.name }).catch(logFailure) : null;
    const text = (value: string): string => asMarkdown(value, TOOLTIP_LENGTH);
    const paragraphs = [
      `**${text(invariant.label)}** &nbsp;${isRule ? 'built-in rule' : 'declared invariant'}`,
      `**${VERDICT_WORDS[invariant.verdict]}.** ${text(invariant.reason)}`,
      help && `---\n\n${text(help.meaning)}`,
      help && invariant.verdict === 'violated' && `**Usual cause.** ${text(help.cause)}\n\n**Fix.** ${text(help.fix)}`,
    ];
    item.tooltip = new vscode.MarkdownString(paragraphs.filter(Boolean).join('\n\n'));
    return item;
  }

  protected async rootsOf(trace: TraceHandle): Promise<InvariantItem[]> {
    // Rules run only once the whole trace is read.
    if (trace.state.loading) return [];
    const invariants = await trace.query('invariants', {});
    const items = invariants.map((invariant, index) => invariantItem(trace, invariant, index));
    return VERDICT_ORDER.map((verdict) => verdictItem(trace, verdict, items)).filter(({ children }) => children.length);
  }

  protected childrenOf(item: InvariantItem): InvariantItem[] {
    return item.children;
  }

  protected emptyMessage(): string {
    return 'No rule or invariant applies to this trace.';
  }
}

async function showDeclaration(services: Services, { trace, invariant }: InvariantItem): Promise<void> {
  const declaration = invariant?.declaration;
  if (!declaration) return;
  // Another file opens beside the trace, because this tree is empty while no trace is on screen.
  const viewColumn = declaration.path === pathOf(trace.uri) ? undefined : vscode.ViewColumn.Beside;
  const selection = services.caret.expect(rangeOf(declaration));
  await openText(services, uriIn(trace.uri, declaration.path), { selection, viewColumn });
}

export function invariantsTree(services: Services): vscode.Disposable[] {
  return [
    new InvariantsView('agentTrace.invariants', services.active),
    command('invariants.reveal', async (item) => {
      if (!(item instanceof InvariantItem) || !item.finding) return;
      await reveal(services, item.trace, targetOf(item.finding), { in: 'current', preserveFocus: true });
    }),
    command('invariants.showDeclaration', (item) => item instanceof InvariantItem && showDeclaration(services, item)),
  ];
}
