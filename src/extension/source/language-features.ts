// Hovers and folding in a trace's source text.
import * as vscode from 'vscode';
import type { SourcePosition } from '../../core/views/params';
import { signalOf } from '../cancellation';
import { command } from '../contributions';
import { eventHover } from '../display/event-hover';
import { TRACE_LANGUAGES } from '../names';
import { placeIn } from '../navigation/ranges';
import { logFailure } from '../report';
import type { Services } from '../services';
import { paced } from '../timing';
import type { TraceHandle } from '../traces/trace-handle';
import { pathOf } from '../traces/uris';

const FOLDS_REST_MS = 1000;

async function hoverAt(trace: TraceHandle, place: SourcePosition, signal: AbortSignal): Promise<vscode.Hover | null> {
  await trace.loaded();
  const event = await trace.query('eventAt', place, signal);
  return event && new vscode.Hover(await eventHover(trace, event.id, signal));
}

async function fragmentRuns(
  trace: TraceHandle,
  file: vscode.Uri,
  signal?: AbortSignal,
): Promise<vscode.FoldingRange[]> {
  await trace.loaded();
  const folds = await trace.query('folds', { path: pathOf(file) }, signal);
  return folds.map((fold) => new vscode.FoldingRange(fold.startLine - 1, fold.endLine - 1));
}

export function languageFeatures({ traces, sources, active }: Services): vscode.Disposable[] {
  const foldsChanged = new vscode.EventEmitter<void>();
  const announceFolds = paced(FOLDS_REST_MS, () => foldsChanged.fire());
  return [
    vscode.languages.registerHoverProvider(TRACE_LANGUAGES, {
      provideHover(document, position, token) {
        const trace = sources.traceOf(document.uri);
        return trace && hoverAt(trace, placeIn(document.uri, position), signalOf(token)).catch(logFailure);
      },
    }),
    vscode.languages.registerFoldingRangeProvider(TRACE_LANGUAGES, {
      onDidChangeFoldingRanges: foldsChanged.event,
      provideFoldingRanges(document, _context, token) {
        const trace = sources.traceOf(document.uri);
        return trace && fragmentRuns(trace, document.uri, signalOf(token)).catch(logFailure);
      },
    }),
    traces.onDidChange(announceFolds),
    announceFolds,
    command('foldFragments', async () => {
      const trace = active.require();
      const file = vscode.window.activeTextEditor?.document.uri ?? trace.uri;
      const selectionLines = (await fragmentRuns(trace, file)).map((run) => run.start);
      if (selectionLines.length === 0) throw new Error('This trace has no runs of fragments to fold.');
      await vscode.commands.executeCommand('editor.fold', { selectionLines, levels: 1, direction: 'down' });
    }),
  ];
}
