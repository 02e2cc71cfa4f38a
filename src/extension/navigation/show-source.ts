import * as vscode from 'vscode';
import type { EventId } from '../../core';
import { LIMITS } from '../../core/source/limits';
import type { Services } from '../services';
import { showExtract } from '../source/extracts';
import type { TraceHandle } from '../traces/trace-handle';
import { openText, openTraceFile } from './open-editor';
import { rangeOf } from './ranges';
import { reveal } from './reveal';
import type { SelectionTarget } from './selection';

/** The first event of a file that can't be shown as text. A file that could not be read at all has none. */
async function standInForFile(trace: TraceHandle): Promise<EventId | undefined> {
  const firstEvent = (): Promise<EventId | undefined> =>
    trace.query('rows', { view: { expanded: [] }, offset: 0, limit: 1 }).then(
      (page) => page.rows[0]?.id,
      () => undefined,
    );
  const id = (await firstEvent()) ?? (await trace.loaded().then(firstEvent));
  if (id === undefined) return undefined;
  const { asText, fileBytes } = await trace.query('locate', { id });
  return asText && fileBytes <= LIMITS.editorBytes ? undefined : id;
}

/** The source of the target, or of the file if there is no target. The latter leaves the selection alone. */
export async function showSource(
  services: Services,
  trace: TraceHandle,
  target: SelectionTarget = { id: null },
): Promise<void> {
  if (target.id !== null || target.location) return reveal(services, trace, target, { in: 'source' });
  const standIn = await standInForFile(trace);
  if (standIn === undefined) await openText(services, trace.uri);
  else await showExtract(trace, standIn, 'record');
}

/** The step from an event's own record to its place in the file, however large or packed that is. */
export async function showWholeFile(services: Services, trace: TraceHandle, id: EventId): Promise<void> {
  const { location } = await trace.query('locate', { id });
  const { start } = rangeOf(location);
  const selection = services.caret.expect(new vscode.Range(start, start));
  await openTraceFile(services, trace, location.path, { selection });
}
