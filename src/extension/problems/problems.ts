import { setImmediate } from 'node:timers/promises';
import * as vscode from 'vscode';
import type { FindingView } from '../../core';
import { logFailure } from '../report';
import { allTabs, customUriOf, onDidChangeTabs, textUriOf, visibleTabs } from '../tabs';
import { paced } from '../timing';
import type { FindingList } from './findings';
import { type RowLink, ProblemRows } from './rows';

const PUBLISH_REST_MS = 100;
/** VS Code drops what one call sets beyond about 1,100 diagnostics, and a file's rows can't be split. */
const ROWS_A_CALL = 250;

interface Report {
  trace: vscode.Uri;
  list: FindingList;
}

/** The tabs that decide where a row leads. Text counts only with a document: above 50 MB, extensions get none. */
function routingTabs(): { texts: string[]; inFront: string[]; inspectors: string[] } {
  const documents = new Set(vscode.workspace.textDocuments.map(({ uri }) => uri.toString()));
  const textsIn = (tabs: vscode.Tab[]): string[] =>
    tabs
      .flatMap((tab) => textUriOf(tab)?.toString() ?? [])
      .filter((key) => documents.has(key))
      .sort();
  const inspectors = allTabs()
    .flatMap((tab) => customUriOf(tab)?.toString() ?? [])
    .sort();
  return { texts: textsIn(allTabs()), inFront: textsIn(visibleTabs()), inspectors };
}

/** What Problems shows: the findings of the open traces, and of those that a folder check went through. */
export class Problems {
  private readonly collection = vscode.languages.createDiagnosticCollection('agent-trace');
  private readonly open = new Map<string, Report>();
  /** Mistakes in the configs that are open as text. */
  private readonly configs = new Map<string, Report>();
  private readonly checked = new Map<string, Report>();
  /** What each URI shows now. Setting it again would cost Problems its focused row. */
  private published = new Map<string, { uri: vscode.Uri; signature: string }>();
  private links = new Map<string, RowLink>();
  private routing = '';
  private readonly publishSoon = paced(PUBLISH_REST_MS, () => this.publish().catch(logFailure));

  constructor(subscriptions: vscode.Disposable[]) {
    const reroute = (): void => {
      if (JSON.stringify(routingTabs()) !== this.routing) this.publishSoon();
    };
    subscriptions.push(
      this.collection,
      this.publishSoon,
      onDidChangeTabs(reroute),
      vscode.workspace.onDidOpenTextDocument(reroute),
    );
  }

  setOpen(trace: vscode.Uri, list: FindingList): void {
    const key = trace.toString();
    this.open.set(key, { trace, list });
    if (this.checked.has(key)) this.checked.set(key, { trace, list });
    this.publishSoon();
  }

  close(trace: vscode.Uri): void {
    if (this.open.delete(trace.toString()) || this.configs.delete(trace.toString())) this.publishSoon();
  }

  setConfig(config: vscode.Uri, mistakes: FindingView[]): void {
    this.configs.set(config.toString(), { trace: config, list: { total: mistakes.length, findings: mistakes } });
    this.publishSoon();
  }

  /** These stay when the trace is not open, until `clearChecked`. */
  setChecked(trace: vscode.Uri, list: FindingList): void {
    this.checked.set(trace.toString(), { trace, list });
    this.publishSoon();
  }

  /** By default, of every trace. */
  clearChecked(trace?: vscode.Uri): void {
    if (trace) this.checked.delete(trace.toString());
    else this.checked.clear();
    this.publishSoon();
  }

  linkOf(uri: vscode.Uri): RowLink | undefined {
    return this.links.get(uri.fragment);
  }

  private async publish(): Promise<void> {
    const tabs = routingTabs();
    this.routing = JSON.stringify(tabs);
    // A text in the background gives way to an inspector, which also shows the cause and the fix.
    const rows = new ProblemRows((file, trace) =>
      (tabs.inspectors.includes(trace.toString()) ? tabs.inFront : tabs.texts).includes(file.toString()),
    );
    for (const { trace, list } of this.configs.values()) rows.add(trace, list);
    // A trace knows only the saved text of its config, so the open document's own check wins.
    const isSuperseded = ({ location, event }: FindingView): boolean =>
      event === null && this.configs.has(vscode.Uri.file(location.path).toString());
    for (const { trace, list } of new Map([...this.checked, ...this.open]).values()) {
      rows.add(trace, list, isSuperseded);
      if (list.total > 0) await setImmediate();
    }
    this.links = rows.links;

    const gone = [...this.published].filter(([key]) => !rows.byUri.has(key));
    const changes = gone.map(([, { uri }]): [vscode.Uri, vscode.Diagnostic[] | undefined] => [uri, undefined]);
    for (const [key] of gone) this.published.delete(key);
    let size = changes.length;
    for (const [key, { uri, diagnostics }] of rows.byUri) {
      const signature = JSON.stringify(diagnostics.map((each) => [each, each.relatedInformation, each.code]));
      if (this.published.get(key)?.signature !== signature) changes.push([uri, diagnostics]);
      this.published.set(key, { uri, signature });
      if ((size += diagnostics.length) < ROWS_A_CALL) continue;
      if (changes.length > 0) this.collection.set(changes.splice(0));
      size = 0;
      await setImmediate();
    }
    if (changes.length > 0) this.collection.set(changes);
  }
}
