// Keeps the caret in a trace's source text and the shared selection on the same event.
import * as vscode from 'vscode';
import { placeIn, rangeOf } from '../navigation/ranges';
import { locate } from '../navigation/reveal';
import type { SelectionChange } from '../navigation/selection';
import { logFailure } from '../report';
import type { Services } from '../services';
import { paced } from '../timing';
import { pathOf } from '../traces/input';

const CARET_REST_MS = 80;

async function selectAtCaret({ sources, selection }: Services, editor: vscode.TextEditor): Promise<void> {
  const { uri } = editor.document;
  const trace = sources.traceOf(uri);
  const id = (await trace?.query('eventAt', placeIn(uri, editor.selection.start)))?.id;
  if (trace && id !== undefined && id !== selection.of(trace)?.id) selection.set(trace, { id }, 'source');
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
  let moved: vscode.TextEditor | undefined;
  const followCaret = paced(CARET_REST_MS, () => moved && selectAtCaret(services, moved).catch(logFailure));
  return [
    followCaret,
    vscode.window.onDidChangeTextEditorSelection(({ textEditor, kind }) => {
      // A move of no kind comes from restoring the editor or from the file changing under it.
      if (kind === undefined || !services.sources.traceOf(textEditor.document.uri)) return;
      if (services.caret.isEcho(textEditor.selection)) return;
      moved = textEditor;
      followCaret();
    }),
    services.selection.onDidChange((change) => void moveCaret(services, change).catch(logFailure)),
  ];
}
