import * as vscode from 'vscode';
import type { Scope, Survey, TracePage, UnlistedFolder } from '../../core/catalog/views';
import { plural } from '../../core/display/units';
import { setContext } from '../contributions';
import { asLabel } from '../display/escape';
import { messageOf } from '../../protocol/errors';
import { logFailure } from '../report';
import { OnDemandWorker } from '../worker/on-demand';
import { ageOf } from './labels';
import { actionNode, noteNode, ProjectNode, TraceNode } from './nodes';
import { currentScope } from './scope';

const PAGE_TRACES = 50;
const MIN_REST_MS = 3000;
/** Looking for changes takes about a twentieth of one core at most, however many files there are. */
const REST_PER_WORK = 20;

/** A redraw closes hovers, so the tree is redrawn only when this changes. */
function signatureOf({ traces, hasMore }: TracePage): string {
  return JSON.stringify([hasMore, traces.map((trace) => [trace.path, trace.prompt, trace.model, ageOf(trace)])]);
}

function unlistedText([first, ...others]: UnlistedFolder[]): string | undefined {
  if (first === undefined) return undefined;
  const named = asLabel(`${first.path}: ${first.reason}`, 300);
  return `Not listed: ${named}${others.length > 0 ? ` And ${plural(others.length, 'more folder')}.` : ''}`;
}

/** Does nothing until VS Code asks for its rows, and looks for changes only while it is on screen. */
export class TracesView implements vscode.TreeDataProvider<vscode.TreeItem> {
  private readonly changed = new vscode.EventEmitter<undefined>();
  readonly onDidChangeTreeData = this.changed.event;
  private readonly view = vscode.window.createTreeView('agentTrace.traces', {
    treeDataProvider: this,
    canSelectMany: true,
  });
  /** Not the shared one: a long listing must not delay the recognition of a file that is being opened. */
  private readonly worker: OnDemandWorker;
  private shown: Promise<{ scope: Scope; survey: Survey }> | undefined;
  private readonly limits = new Map<string, number>();
  private readonly signatures = new Map<string, string>();
  private timer: NodeJS.Timeout | undefined;
  private restMs = MIN_REST_MS;

  constructor(workerScript: string) {
    this.worker = new OnDemandWorker(workerScript);
    this.view.onDidChangeVisibility(() => this.watchAfter(0));
  }

  getTreeItem(node: vscode.TreeItem): vscode.TreeItem {
    return node;
  }

  async getChildren(node?: vscode.TreeItem): Promise<vscode.TreeItem[]> {
    try {
      return node instanceof ProjectNode ? await this.rowsOf(node.project.key, true) : await this.roots();
    } catch (error) {
      this.view.message = `The traces could not be listed. ${asLabel(messageOf(error), 300)}`;
      return [];
    }
  }

  /** Looks afresh, as soon as the view is on screen. */
  refresh(): void {
    this.shown = undefined;
    this.changed.fire(undefined);
  }

  showMore(project: string): void {
    this.limits.set(project, this.limitOf(project) + PAGE_TRACES);
    this.changed.fire(undefined);
  }

  dispose(): void {
    clearTimeout(this.timer);
    this.shown = undefined;
    this.view.dispose();
    this.worker.dispose();
  }

  private async survey(): Promise<{ scope: Scope; survey: Survey }> {
    const scope = currentScope();
    return { scope, survey: await this.worker.call('surveyTraces', scope) };
  }

  private async roots(): Promise<vscode.TreeItem[]> {
    this.signatures.clear();
    const { scope, survey } = await (this.shown ??= this.survey());
    this.view.message = unlistedText(survey.unlisted);
    const [only, ...others] = survey.projects;
    const isFlat = only?.isCurrent && others.length === 0;
    const rows = isFlat ? await this.rowsOf(only.key, false) : survey.projects.map((each) => new ProjectNode(each));
    setContext('tracesListed', true);
    this.watchAfter(this.restMs);
    if (scope.machine || rows.length === 0) return rows;
    const offer = actionNode("Add agents' log folders", 'add', 'showAgentFolders');
    offer.tooltip = 'Also list the logs that Claude Code, Codex, Gemini CLI, Copilot and pi keep in your home folder';
    return [...rows, offer];
  }

  private limitOf(project: string): number {
    return this.limits.get(project) ?? PAGE_TRACES;
  }

  private pageOf(scope: Scope, project: string): Promise<TracePage> {
    return this.worker.call('listTraces', { scope, project, limit: this.limitOf(project) });
  }

  private async rowsOf(project: string, isNested: boolean): Promise<vscode.TreeItem[]> {
    const page = await this.pageOf(currentScope(), project);
    this.signatures.set(project, signatureOf(page));
    if (page.traces.length === 0) return isNested ? [noteNode('No traces')] : [];
    const more = page.hasMore ? [actionNode('Show older traces', 'ellipsis', 'showMore', project)] : [];
    return [...page.traces.map((trace) => new TraceNode(trace)), ...more];
  }

  private watchAfter(ms: number): void {
    clearTimeout(this.timer);
    if (this.view.visible && this.shown) this.timer = setTimeout(() => void this.watch(), ms);
  }

  /** Polls, because each of the agents' many folders would need a file watcher of its own. */
  private async watch(): Promise<void> {
    const started = performance.now();
    const { shown } = this;
    try {
      const [before, now] = [await shown?.catch(() => undefined), await this.survey()];
      let hasChanged = JSON.stringify(before?.survey) !== JSON.stringify(now.survey);
      for (const [project, signature] of [...this.signatures]) {
        hasChanged ||= signature !== signatureOf(await this.pageOf(now.scope, project));
      }
      if (hasChanged && shown === this.shown) {
        this.shown = Promise.resolve(now);
        this.changed.fire(undefined);
      }
    } catch (error) {
      logFailure(error);
    }
    this.restMs = Math.max(MIN_REST_MS, (performance.now() - started) * REST_PER_WORK);
    this.watchAfter(this.restMs);
  }
}
