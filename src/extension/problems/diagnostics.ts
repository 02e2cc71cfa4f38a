// Publishes the findings of open traces, and leads a click on one of their rows to its event.
import * as vscode from 'vscode';
import { FINDING_VIEW } from '../names';
import { openInspector } from '../navigation/open-editor';
import { selectInInspector } from '../navigation/reveal';
import { type SelectionTarget, targetOf } from '../navigation/selection';
import { logFailure, showFailure } from '../report';
import type { Services } from '../services';
import { allTabs, customUriOf, hasInspector, onDidChangeTabs } from '../tabs';
import { paced } from '../timing';
import type { TraceHandle } from '../traces/trace-handle';
import { findingByKey, worstFindings } from './findings';
import type { RowLink } from './rows';

const FINDINGS_REST_MS = 300;

function publishFindings({ traces, problems }: Services, trace: TraceHandle): vscode.Disposable {
  let closed = false;
  const update = paced(FINDINGS_REST_MS, async () => {
    // Half-read, a trace has no findings yet; the old rows stay until the new ones are known.
    if (trace.state.loading) return;
    const list = await worstFindings(trace).catch(logFailure);
    if (!closed) problems.setOpen(trace.uri, list ?? { total: 0, findings: [] });
  });
  return vscode.Disposable.from(
    update,
    traces.onDidChange((changed) => changed === trace && update()),
    new vscode.Disposable(() => {
      closed = true;
      problems.close(trace.uri);
    }),
  );
}

async function targetOfLink(trace: TraceHandle, { findingKey, related, location }: RowLink): Promise<SelectionTarget> {
  await trace.loaded();
  const finding = findingKey === undefined ? undefined : await findingByKey(trace, findingKey);
  if (finding && related === undefined) return targetOf(finding);
  const event = related === undefined ? null : finding?.related[related]?.event;
  // The file has changed since the row was published, or the place has no event of its own.
  return { id: event ?? (await trace.query('eventAt', location))?.id ?? null, location };
}

/** Enter and a double click ask for the focus, and show it by opening a lasting tab. Arrow keys open a preview. */
function asksForFocus(standIns: vscode.Tab[]): boolean {
  const previews = vscode.workspace.getConfiguration('workbench.editor').get('enablePreview', true);
  return previews && standIns.some((tab) => !tab.isPreview);
}

function standInTabs(): vscode.Tab[] {
  return allTabs().filter((tab) => customUriOf(tab, FINDING_VIEW));
}

async function closeStandIns(): Promise<void> {
  await vscode.window.tabGroups.close(standInTabs(), true);
}

/** Tabs are switched before waiting for the read, because the user may move on or close the trace meanwhile. */
async function follow(services: Services, row: vscode.Uri): Promise<void> {
  const link = services.problems.linkOf(row);
  if (!link) return closeStandIns();
  const lease = services.traces.acquire(link.trace);
  let watch: vscode.Disposable | undefined;
  try {
    await openInspector(services, link.trace, { preserveFocus: true });
    const focus = asksForFocus(standInTabs());
    if (focus) await openInspector(services, link.trace);
    watch = onDidChangeTabs(() => {
      if (!hasInspector(link.trace)) lease.dispose();
    });
    await closeStandIns();
    selectInInspector(services, lease.trace, await targetOfLink(lease.trace, link), focus);
  } finally {
    watch?.dispose();
    lease.dispose();
  }
}

export function diagnostics(services: Services): vscode.Disposable[] {
  const standIn: vscode.CustomReadonlyEditorProvider = {
    openCustomDocument: (uri) => ({ uri, dispose: () => undefined }),
    // Not awaited: VS Code must finish opening this editor before it can be closed.
    resolveCustomEditor: (document) => void setTimeout(() => void follow(services, document.uri).catch(showFailure)),
  };
  return [
    services.traces.forEach((trace) => publishFindings(services, trace)),
    vscode.window.registerCustomEditorProvider(FINDING_VIEW, standIn),
  ];
}
