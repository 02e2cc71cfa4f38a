// One finding's fix, as an ordinary unsaved edit of the source.
import * as vscode from 'vscode';
import type { FindingView } from '../../core';
import { signalOf } from '../cancellation';
import { command } from '../contributions';
import { TRACE_LANGUAGES } from '../names';
import { openTraceFile } from '../navigation/open-editor';
import { rangeOf } from '../navigation/ranges';
import { findingByKey, worstFindings } from '../problems/findings';
import { logFailure } from '../report';
import type { Services } from '../services';
import { bytesOf } from '../traces/input';
import { optionsOf } from '../traces/options';
import type { TraceHandle } from '../traces/trace-handle';
import { pathOf, uriIn } from '../traces/uris';

const CHANGED = 'The text has changed since it was checked, so the fix was not applied.';

export async function applyFix(services: Services, trace: TraceHandle, findingKey: string): Promise<void> {
  const finding = await findingByKey(trace, findingKey);
  if (!finding) throw new Error(CHANGED);
  const { rule, message, location } = finding;
  const document = await vscode.workspace.openTextDocument(uriIn(trace.uri, location.path));
  const { uri, version } = document;
  const edits = await services.sharedWorker.call('quickFix', {
    input: { path: pathOf(uri), bytes: await bytesOf(document) },
    shown: { rule, message, line: location.line, column: location.column },
    options: optionsOf(uri),
  });
  await openTraceFile(services, trace, location.path, {});
  const editor = vscode.window.visibleTextEditors.find((one) => one.document.uri.toString() === uri.toString());
  if (editor?.document.version !== version) throw new Error(CHANGED);

  const changes = edits.map(({ from, to, text }) => ({
    range: rangeOf({ ...location, ...from, endLine: to.line, endColumn: to.column }),
    text,
  }));
  // VS Code refuses the edit if the text changes while it is on its way.
  if (!(await editor.edit((edit) => changes.forEach(({ range, text }) => edit.replace(range, text)))))
    throw new Error(CHANGED);
  const [first] = changes;
  if (!first) return;
  const start = /^[\r\n]/.test(first.text) ? new vscode.Position(first.range.start.line + 1, 0) : first.range.start;
  editor.selection = new vscode.Selection(start, start);
  editor.revealRange(editor.selection, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
}

function actionOf(title: string, name: string, ...args: unknown[]): vscode.CodeAction {
  const action = new vscode.CodeAction(title, vscode.CodeActionKind.QuickFix);
  action.command = { title, command: `agentTrace.${name}`, arguments: args };
  return action;
}

async function actionsAt(
  trace: TraceHandle,
  file: vscode.Uri,
  range: vscode.Range,
  { diagnostics }: vscode.CodeActionContext,
  signal: AbortSignal,
): Promise<vscode.CodeAction[]> {
  await trace.loaded();
  // A line of a log is long, so anywhere on it will do.
  const isHere = ({ fix, location: { path, line } }: FindingView): boolean =>
    fix !== undefined && path === pathOf(file) && line > range.start.line && line <= range.end.line + 1;
  const { findings } = await worstFindings({ query: (name, params) => trace.query(name, params, signal) });
  const here = findings.filter(isHere);
  const fixes = here.flatMap(({ fix, key, rule, location }) => {
    if (!fix?.isTextEdit) return [];
    const own = diagnostics.filter((one) => one.code === rule && one.range.isEqual(rangeOf(location)));
    return Object.assign(actionOf(fix.title, 'applyFix', file, key), { diagnostics: own, isPreferred: true });
  });
  return here.length > 0 ? [...fixes, actionOf('Repair Trace…', 'repair', trace.uri, file)] : [];
}

export function quickFixes(services: Services): vscode.Disposable[] {
  const { sources } = services;
  return [
    vscode.languages.registerCodeActionsProvider(
      TRACE_LANGUAGES,
      {
        provideCodeActions({ uri }, range, context, token) {
          const trace = sources.traceOf(uri);
          return trace && actionsAt(trace, uri, range, context, signalOf(token)).catch(logFailure);
        },
      },
      { providedCodeActionKinds: [vscode.CodeActionKind.QuickFix] },
    ),
    command('applyFix', (file, key) => {
      const trace = file instanceof vscode.Uri ? sources.traceOf(file) : undefined;
      return trace && typeof key === 'string' && applyFix(services, trace, key);
    }),
  ];
}
