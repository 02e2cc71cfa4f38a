// A change from the Files tab in VS Code's diff editor. Both sides are read-only documents that the worker rebuilds.
import * as vscode from 'vscode';
import { splitPath } from '../../core/display/text';
import { EXTENT_WORDS } from '../../core/views/words';
import { CALL_STATUS_WORDS } from '../../core/display/words';
import type { EventId } from '../../core';
import { asLabel } from '../display/escape';
import { CHANGE_SCHEME } from '../names';
import { decodeToken, encodeToken } from '../navigation/tokens';
import type { Services } from '../services';
import { keepInspector } from '../tabs';
import { documentOf } from '../traces/input';
import type { Trace } from '../traces/trace';

const NAME_CHARS = 80;

const stale = new vscode.EventEmitter<vscode.Uri>();

export async function showChange(trace: Trace, id: EventId, nth: number): Promise<void> {
  const { path, verb, status, extent } = await trace.query('fileChange', { id, nth });
  const name = asLabel(splitPath(path).name, NAME_CHARS).replace(/[/\\]/g, '') || 'file';
  // The name only picks the language: the text is found by the token.
  const sides = (['before', 'after'] as const).map((side) =>
    vscode.Uri.from({
      scheme: CHANGE_SCHEME,
      path: `/${name}`,
      query: encodeToken({ trace: trace.key, id, change: { nth, side } }),
    }),
  );
  // VS Code keeps a closed document for a while, and the id may name another event by now.
  for (const uri of sides) if (documentOf(uri)) stale.fire(uri);
  const notes = [verb, status !== 'ok' && CALL_STATUS_WORDS[status], EXTENT_WORDS[extent]].filter(Boolean);
  await keepInspector(trace.uri);
  await vscode.commands.executeCommand('vscode.diff', ...sides, `${name} (${notes.join(', ')})`, { preview: true });
}

export function changes({ traces }: Services): vscode.Disposable[] {
  return [
    vscode.workspace.registerTextDocumentContentProvider(CHANGE_SCHEME, {
      onDidChange: stale.event,
      provideTextDocumentContent(uri) {
        const { trace: key, id, change } = decodeToken(uri.query) ?? {};
        if (key === undefined || id === undefined || !change) throw new Error('This address names no change.');
        return traces.using(vscode.Uri.parse(key), async (trace) => {
          await trace.loaded();
          return (await trace.query('fileChange', { id, nth: change.nth }))[change.side];
        });
      },
    }),
  ];
}
