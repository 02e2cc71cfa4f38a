// Keeps the caret in a trace's source text and the shared selection on the same event.
import * as vscode from 'vscode';
import type { FindingView } from '../../core';
import { placeIn, rangeOf } from '../navigation/ranges';
import { locate } from '../navigation/reveal';
import { type SelectionChange, targetOf } from '../navigation/selection';
import { worstFindings } from '../problems/findings';
import { logFailure } from '../report';
import type { Services } from '../services';
import { paced } from '../timing';
import type { TraceHandle } from '../traces/trace-handle';
import { pathOf } from '../traces/uris';

const CARET_REST_MS = 80;

type CaretMove = vscode.TextEditorSelectionChangeEvent;

/** A click in Problems is known only by its effect: a command selects exactly the finding's token. */
async function clickedFinding(trace: TraceHandle, { textEditor, kind }: CaretMove): Promise<FindingView | undefined> {
  const { document, selection } = textEditor;
  if (kind !== vscode.TextEditorSelectionChangeKind.Command || selection.isEmpty) return undefined;
  const { findings } = await worstFindings(trace);
  return findings.find(
    ({ location }) => location.path === pathOf(document.uri) && rangeOf(location).isEqual(selection),
  );
}

async function selectAtCaret({ sources, selection }: Services, move: CaretMove): Promise<void> {
  const { document, selection: caret } = move.textEditor;
  const trace = sources.traceOf(document.uri);
  if (!trace) return;
  const finding = await clickedFinding(trace, move);
  if (finding) return selection.set(trace, targetOf(finding), 'source');
  const id = (await trace.query('eventAt', placeIn(document.uri, caret.start)))?.id;
  if (id !== undefined && id !== selection.of(trace)?.id) selection.set(trace, { id }, 'source');
}

async function moveCaret(
  { caret, selection, sources }: Services,
  { trace, target, shownIn }: SelectionChange,
): Promise<void> {
  const editors = vscode.window.visibleTextEditors.filter(({ document }) => sources.traceOf(document.uri) === trace);
  if (shownIn === 'source' || editors.length === 0) return;
  const location = target.location ?? (await locate(trace, target.id))?.location;
  if (!location || selection.of(trace) !== target) return;
  const { start, end } = rangeOf(location);
  for (const editor of editors.filter(({ document }) => pathOf(document.uri) === location.path)) {
    const moved = new vscode.Selection(start, target.location ? end : start);
    caret.expect(moved);
    editor.selection = moved;
    editor.revealRange(moved, vscode.TextEditorRevealType.InCenterIfOutsideViewport);
  }
}

export function caretSync(services: Services): vscode.Disposable[] {
  let moved: CaretMove | undefined;
  const followCaret = paced(CARET_REST_MS, () => moved && selectAtCaret(services, moved).catch(logFailure));
  return [
    followCaret,
    vscode.window.onDidChangeTextEditorSelection((move) => {
      const { textEditor, kind } = move;
      // A move of no kind comes from restoring the editor or from the file changing under it.
      if (kind === undefined || !services.sources.traceOf(textEditor.document.uri)) return;
      if (services.caret.isEcho(textEditor.selection)) return;
      moved = move;
      followCaret();
    }),
    services.selection.onDidChange((change) => void moveCaret(services, change).catch(logFailure)),
  ];
}
