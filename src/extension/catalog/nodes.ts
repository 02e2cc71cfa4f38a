// The rows of the Traces view.
import { basename, dirname } from 'node:path';
import * as vscode from 'vscode';
import { LABEL_CHARS, type ListedTrace, type Project } from '../../core/catalog/views';
import { formatBytes, formatClockTime, NOT_RECORDED } from '../../core/display/units';
import { asLabel, asMarkdown } from '../display/escape';
import { fromInspectorUri } from '../tabs';
import { descriptionOf, iconNameOf, titleOf } from './labels';

export class TraceNode extends vscode.TreeItem {
  readonly uri: vscode.Uri;

  constructor(trace: ListedTrace) {
    super(titleOf(trace, LABEL_CHARS));
    const { path, prompt, model, formatLabel, bytes, startedMs, modifiedMs, isGrowing } = trace;
    this.uri = vscode.Uri.file(path);
    this.id = `trace ${path}`;
    this.contextValue = 'trace';
    const fileName = asLabel(basename(path));
    this.description = descriptionOf(trace, prompt !== null && fileName);
    this.iconPath = new vscode.ThemeIcon(
      iconNameOf(trace),
      isGrowing ? new vscode.ThemeColor('charts.green') : undefined,
    );
    this.accessibilityInformation = { label: `${titleOf(trace)}, ${this.description}` };
    this.command = { title: 'Open in Inspector', command: 'agentTrace.traces.open', arguments: [this.uri] };
    const facts = [
      `${formatLabel} · ${model ?? `model ${NOT_RECORDED}`}`,
      ...(startedMs === null ? [] : [`Started ${formatClockTime(startedMs)}`]),
      `${isGrowing ? 'Still growing' : `Last written ${formatClockTime(modifiedMs)}`} · ${formatBytes(bytes)}`,
      vscode.workspace.asRelativePath(this.uri),
    ];
    const paragraphs = [asMarkdown(prompt ?? '', Infinity), facts.map((fact) => asMarkdown(fact, 400)).join('  \n')];
    this.tooltip = new vscode.MarkdownString(paragraphs.filter(Boolean).join('\n\n---\n\n'));
  }
}

/** The files among what a menu passes, from the Explorer, a tab or this view. */
export function filesAmong(items: readonly unknown[]): vscode.Uri[] {
  return items
    .map((item) => (item instanceof TraceNode ? item.uri : item))
    .filter((item) => item instanceof vscode.Uri)
    .map(fromInspectorUri);
}

export class ProjectNode extends vscode.TreeItem {
  constructor(readonly project: Project) {
    const { Collapsed, Expanded } = vscode.TreeItemCollapsibleState;
    super(asLabel(project.name), project.isCurrent ? Expanded : Collapsed);
    const { key, folder, isCurrent } = project;
    this.id = `project ${key}`;
    this.contextValue = 'project';
    this.description = isCurrent ? 'this workspace' : asLabel(folder === null ? '' : dirname(folder));
    this.tooltip = folder === null ? 'Logs that do not say where they ran' : asLabel(folder, 400);
    this.accessibilityInformation = { label: `${asLabel(project.name)}, ${this.description}` };
    this.iconPath = new vscode.ThemeIcon(isCurrent ? 'root-folder' : 'project');
  }
}

export function actionNode(label: string, icon: string, command: string, ...args: unknown[]): vscode.TreeItem {
  const item = new vscode.TreeItem(label);
  item.iconPath = new vscode.ThemeIcon(icon);
  item.command = { title: label, command: `agentTrace.traces.${command}`, arguments: args };
  return item;
}

export function noteNode(text: string): vscode.TreeItem {
  const item = new vscode.TreeItem('');
  item.description = text;
  item.accessibilityInformation = { label: text };
  return item;
}
