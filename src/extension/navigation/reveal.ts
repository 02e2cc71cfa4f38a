// The one way to an event, whoever asks: a tree, a hover, Problems, a command or the inspector.
import * as vscode from 'vscode';
import type { EventId, Params, Result } from '../../core';
import { LIMITS } from '../../core/source/limits';
import type { Services } from '../services';
import { showExtract } from '../source/extracts';
import { textUriOf, visibleTabs } from '../tabs';
import type { TraceHandle } from '../traces/trace-handle';
import { openInspector, openText, openTraceFile } from './open-editor';
import { rangeOf } from './ranges';
import type { SelectionTarget } from './selection';

/** VS Code stops drawing a line at 10,000 characters, and nobody reads that far sideways. */
const READABLE_LINE_BYTES = 10_000;

export interface RevealOptions {
  /** `current` stays in the source if that is the view of the trace in front, and is the inspector otherwise. */
  in: 'inspector' | 'source' | 'current';
  preserveFocus?: boolean;
}

/** Nothing for an event that has gone from the file, or while the trace can't be read. */
export async function locate(trace: TraceHandle, id: EventId | null): Promise<Result<'locate'> | undefined> {
  return id === null ? undefined : trace.query('locate', { id }).catch(() => undefined);
}

function isSourceInFront({ sources }: Services, trace: TraceHandle): boolean {
  const file = textUriOf(visibleTabs().find((tab) => sources.traceOfTab(tab) === trace));
  return file !== undefined && trace.includes(file);
}

async function showInSource(
  services: Services,
  trace: TraceHandle,
  target: SelectionTarget,
  options: RevealOptions,
): Promise<void> {
  const { id } = target;
  const place = await locate(trace, id);
  // Someone who is in the source already stays there, however long the line.
  const readable =
    !place ||
    options.in === 'current' ||
    (place.asText && place.lineLength < READABLE_LINE_BYTES && place.fileBytes <= LIMITS.editorBytes);
  if (id !== null && !readable) return showExtract(trace, id, 'record');
  const location = target.location ?? place?.location;
  if (!location) return openText(services, trace.uri);
  const range = rangeOf(location);
  await openTraceFile(services, trace, location.path, {
    selection: services.caret.expect(target.location ? range : new vscode.Range(range.start, range.start)),
    preserveFocus: options.preserveFocus,
  });
}

/** Opens no tab, and brings none to the front. */
export function selectInInspector(
  services: Services,
  trace: TraceHandle,
  target: SelectionTarget,
  focus: boolean,
): void {
  services.inspectors.reveal(trace, target, focus);
  services.selection.set(trace, target, 'inspector');
}

export async function reveal(
  services: Services,
  trace: TraceHandle,
  target: SelectionTarget,
  options: RevealOptions,
): Promise<void> {
  if (options.in === 'source' || (options.in === 'current' && isSourceInFront(services, trace))) {
    // Before the editor opens, or this would undo a selection made in the meantime.
    services.selection.set(trace, target, 'source');
    await showInSource(services, trace, target, options);
  } else {
    await openInspector(services, trace.uri, { preserveFocus: options.preserveFocus });
    selectInInspector(services, trace, target, !options.preserveFocus);
  }
}

/** Opens a trace at the event on a line, for a link or a model. `traceId` picks a run; without it, all are shown. */
export function revealLine(
  services: Services,
  uri: vscode.Uri,
  place: Params<'eventOnLine'>,
  traceId: string | undefined,
  preserveFocus = false,
): Promise<void> {
  return services.traces.using(uri, async (trace) => {
    await trace.pick(traceId);
    const id = await trace.query('eventOnLine', place);
    await reveal(services, trace, { id }, { in: 'inspector', preserveFocus });
  });
}
