import * as vscode from 'vscode';
import { setContext } from '../contributions';
import { JSON_LANGUAGE, LINES_LANGUAGE } from '../names';
import { logFailure } from '../report';
import { allTabs, hasInspector, onDidChangeTabs, textUriOf, traceKeyOf } from '../tabs';
import { documentOf } from '../traces/input';
import type { Lease, OpenTraces } from '../traces/open-traces';
import type { TraceHandle } from '../traces/trace-handle';
import type { Jobs } from '../worker/jobs';

const KEPT_AS_TEXT = 'keptAsText';

type Glance = Pick<NonNullable<ReturnType<Jobs['glance']>>, 'lineBased' | 'opensItself'>;

interface SourceTab {
  uri: vscode.Uri;
  glance: Glance;
  lease?: Lease;
  /** The language is set once, so that the user can still choose another. */
  hasLanguage?: boolean;
}

/** The traces that are open as text. An attached one has its language, hovers, findings and trees. */
export class Sources {
  private readonly sources = new Map<string, SourceTab>();
  private readonly kept: Set<string>;
  /** The trace from which the user last went to each text. */
  private readonly origins = new Map<string, vscode.Uri>();
  private readonly attached = new vscode.EventEmitter<void>();
  readonly onDidAttach = this.attached.event;
  private openKeys = new Set<string>();

  constructor(
    private readonly traces: OpenTraces,
    private readonly context: vscode.ExtensionContext,
  ) {
    this.kept = new Set(context.workspaceState.get<string[]>(KEPT_AS_TEXT));
    this.openKeys = new Set(this.kept);
    this.forgetClosed();
    context.subscriptions.push(
      onDidChangeTabs(() => this.forgetClosed()),
      // A tab appears before its document does.
      vscode.workspace.onDidOpenTextDocument((document) => this.setLanguage(document.uri)),
      // A file that the user opens in the inspector counts as a trace from then on.
      traces.onDidOpen((trace) => queueMicrotask(() => this.attach(trace.uri))),
      traces.onDidLink(({ linked }) => linked.forEach((uri) => this.attach(uri))),
    );
  }

  /** The file stays text until its last text tab closes, also across a window reload. */
  keepAsText(uri: vscode.Uri): void {
    this.kept.add(uri.toString());
    this.remember();
  }

  isKeptAsText(uri: vscode.Uri): boolean {
    return this.kept.has(uri.toString());
  }

  /** Notes that the user goes to the text of a file from `trace`, which may be a session that links to it. */
  openedFrom(trace: TraceHandle, file: vscode.Uri): void {
    this.origins.set(file.toString(), trace.uri);
    this.attach(file);
  }

  /** The open trace that a file's text is part of. A sub-agent's file belongs to its session, unless it is inspected alone. */
  traceOf(file: vscode.Uri): TraceHandle | undefined {
    const { traces } = this;
    const origin = traces.get(this.origins.get(file.toString()) ?? '');
    if (origin?.includes(file)) return origin;
    const session = hasInspector(file) ? undefined : traces.all().find(({ linked }) => linked.has(file.toString()));
    return session ?? traces.get(file);
  }

  traceOfTab(tab: vscode.Tab | undefined): TraceHandle | undefined {
    const file = textUriOf(tab);
    return (file && this.traceOf(file)) ?? this.traces.get(traceKeyOf(tab) ?? '');
  }

  has(uri: vscode.Uri): boolean {
    return this.sources.has(uri.toString());
  }

  isAttached(uri: vscode.Uri): boolean {
    return this.sources.get(uri.toString())?.lease !== undefined;
  }

  /** Gives a text tab the title button. A file that may not be a trace is attached only once the user opens it. */
  add(uri: vscode.Uri, glance: Glance): void {
    if (!this.openKeys.has(uri.toString())) return;
    if (!this.isAttached(uri)) this.sources.set(uri.toString(), { uri, glance });
    if (glance.opensItself || this.traceOf(uri)) this.attach(uri);
    this.publish();
  }

  clear(): void {
    for (const key of this.sources.keys()) this.remove(key);
  }

  private attach(uri: vscode.Uri): void {
    const source = this.sources.get(uri.toString());
    const owner = source && (this.traceOf(uri)?.uri ?? uri);
    if (!owner || source.lease?.trace.key === owner.toString()) return;
    source.lease?.dispose();
    source.lease = this.traces.acquire(owner);
    this.attached.fire();
    this.setLanguage(uri);
  }

  private setLanguage(uri: vscode.Uri): void {
    const [source, document] = [this.sources.get(uri.toString()), documentOf(uri)];
    if (!source?.lease || source.hasLanguage || !document) return;
    source.hasLanguage = true;
    const language = source.glance.lineBased ? LINES_LANGUAGE : JSON_LANGUAGE;
    vscode.languages.setTextDocumentLanguage(document, language).then(undefined, logFailure);
  }

  private forgetClosed(): void {
    const before = this.openKeys;
    this.openKeys = new Set(allTabs().flatMap((tab) => textUriOf(tab)?.toString() ?? []));
    for (const key of before) {
      if (this.openKeys.has(key)) continue;
      if (this.kept.delete(key)) this.remember();
      this.origins.delete(key);
      this.remove(key);
    }
  }

  private remove(key: string): void {
    this.sources.get(key)?.lease?.dispose();
    if (this.sources.delete(key)) this.publish();
  }

  private remember(): void {
    void this.context.workspaceState.update(KEPT_AS_TEXT, [...this.kept]);
  }

  private publish(): void {
    // `resourcePath` is a file system path in a local window and a URI path in a remote one.
    const paths = [...this.sources.values()].flatMap(({ uri }) => [uri.fsPath, uri.path]);
    setContext('sourcePaths', paths);
  }
}
