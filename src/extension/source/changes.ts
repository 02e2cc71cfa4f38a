// A change to a file, or between two requests, in VS Code's diff editor. Both sides are read-only documents that the worker rebuilds.
import * as vscode from 'vscode';
import { splitPath } from '../../core/display/paths';
import { EXTENT_WORDS } from '../../core/views/words';
import { CALL_STATUS_WORDS } from '../../core/display/words';
import type { EventId } from '../../core';
import { asLabel } from '../display/escape';
import { CHANGE_SCHEME } from '../names';
import { decodeToken, encodeToken, type Token } from '../navigation/tokens';
import type { Services } from '../services';
import { keepInspector } from '../tabs';
import { documentOf } from '../traces/input';
import type { TraceHandle } from '../traces/trace-handle';

const NAME_CHARS = 80;

const stale = new vscode.EventEmitter<vscode.Uri>();

type Side = NonNullable<Token['request']>;

/** `name` only picks the language: the text is found by the token. */
async function showDiff(
  trace: TraceHandle,
  { name, title, selection }: { name: string; title: string; selection?: vscode.Range },
  tokenOf: (side: Side) => Omit<Token, 'trace'>,
): Promise<void> {
  const sides = (['before', 'after'] as const).map((side) =>
    vscode.Uri.from({
      scheme: CHANGE_SCHEME,
      path: `/${name}`,
      query: encodeToken({ trace: trace.key, ...tokenOf(side) }),
    }),
  );
  // VS Code keeps a closed document for a while, and the id may name another event by now.
  for (const uri of sides) if (documentOf(uri)) stale.fire(uri);
  await keepInspector(trace.uri);
  await vscode.commands.executeCommand('vscode.diff', ...sides, title, { preview: true, selection });
}

export async function showChange(trace: TraceHandle, id: EventId, nth: number): Promise<void> {
  const { path, verb, status, extent } = await trace.query('fileChange', { id, nth });
  const name = asLabel(splitPath(path).name, NAME_CHARS).replace(/[/\\]/g, '') || 'file';
  const notes = [verb, status !== 'ok' && CALL_STATUS_WORDS[status], EXTENT_WORDS[extent]].filter(Boolean);
  await showDiff(trace, { name, title: `${name} (${notes.join(', ')})` }, (side) => ({ id, change: { nth, side } }));
}

export async function showRequests(trace: TraceHandle, id: EventId): Promise<void> {
  const { title, difference } = await trace.query('requestDiff', { id });
  const line = (difference?.line ?? 1) - 1;
  const shown = { name: 'request.txt', title: `Requests: ${title}`, selection: new vscode.Range(line, 0, line, 0) };
  await showDiff(trace, shown, (request) => ({ id, request }));
}

export function changes({ traces }: Services): vscode.Disposable[] {
  return [
    vscode.workspace.registerTextDocumentContentProvider(CHANGE_SCHEME, {
      onDidChange: stale.event,
      provideTextDocumentContent(uri) {
        const { trace: key, id, change, request } = decodeToken(uri.query) ?? {};
        const side = change?.side ?? request;
        if (key === undefined || id === undefined || !side) throw new Error('This address names no change.');
        return traces.using(vscode.Uri.parse(key), async (trace) => {
          await trace.loaded();
          const sides = change
            ? trace.query('fileChange', { id, nth: change.nth })
            : trace.query('requestDiff', { id });
          return (await sides)[side];
        });
      },
    }),
  ];
}
