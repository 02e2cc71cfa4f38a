// The Files tab's questions: which paths, which calls on one path, and one change as two texts.
import { diffLines } from 'diff';
import { oneLine } from '../display/text';
import { statusOf } from '../model/events';
import { type CallStatus, type EventId, isFailure } from '../model/values';
import { runInSlices } from '../slices';
import type { Inspection } from './inspection';
import { labelOf } from './lines';
import { type Operation, operationsOf } from '../analysis/files/operation';
import { type TextChange, type Extent, replay, type ReplayedTouch } from '../analysis/files/replay';
import { collectTouches, pathKey, type Touch, type Touches } from '../analysis/files/touches';
import type { Page } from './params';

export type FileVerb = 'read' | 'written' | 'created' | 'edited' | 'patched' | 'moved' | 'deleted';

export interface FileLine {
  /** Its place among all paths, in the order of their first touch. */
  file: number;
  path: string;
  reads: number;
  /** Changes that succeeded, changes whose outcome is not recorded, and calls that failed or were denied. */
  changes: number;
  unconfirmed: number;
  failures: number;
  calls: number;
}

export interface FileCall {
  id: EventId;
  nth: number;
  name: string;
  verb: FileVerb;
  /** The other end of a move. */
  moved: { direction: 'from' | 'to'; path: string } | null;
  status: CallStatus;
  startMs: number | null;
  /** Null where there is no change to open. */
  extent: Extent | null;
  /** `removed` is null where the earlier content is unknown. */
  lines: { added: number; removed: number | null } | null;
}

export interface OpenedChange extends TextChange {
  path: string;
  verb: FileVerb;
  status: CallStatus;
}

const PATH_CHARS = 400;
/** The work of a diff grows with the square of its changes. Past this they are not counted. */
const MAX_COUNTED_LINES = 600;

const collected = new WeakMap<Inspection, Touches>();

async function touchesOf(inspection: Inspection, signal?: AbortSignal): Promise<Touches> {
  const touches = collected.get(inspection) ?? (await runInSlices(collectTouches(inspection.trace), signal));
  collected.set(inspection, touches);
  return touches;
}

function lineOf(path: string, touches: readonly Touch[], file: number): FileLine {
  const count = (test: (status: CallStatus, isRead: boolean) => boolean): number =>
    touches.filter(({ call, kind }) => test(statusOf(call), kind === 'read')).length;
  return {
    file,
    path,
    reads: count((status, isRead) => isRead && (status === 'ok' || status === 'unknown')),
    changes: count((status, isRead) => !isRead && status === 'ok'),
    unconfirmed: count((status, isRead) => !isRead && status === 'unknown'),
    failures: count(isFailure),
    calls: touches.length,
  };
}

/** Changed files come first. */
export async function filesPage(
  inspection: Inspection,
  { offset, limit }: Page,
  signal?: AbortSignal,
): Promise<{ total: number; changed: number; files: FileLine[] }> {
  const all = [...(await touchesOf(inspection, signal))].map(([path, touches], file) => lineOf(path, touches, file));
  const rank = ({ changes, unconfirmed }: FileLine): number => (changes > 0 ? 0 : unconfirmed > 0 ? 1 : 2);
  const page = all.sort((a, b) => rank(a) - rank(b)).slice(offset, offset + limit);
  return {
    total: all.length,
    changed: all.filter(({ changes }) => changes > 0).length,
    files: page.map((line) => ({ ...line, path: oneLine(line.path, PATH_CHARS) })),
  };
}

function verbOf(operation: Operation): FileVerb {
  switch (operation.kind) {
    case 'read':
      return 'read';
    case 'write':
      return operation.isNew ? 'created' : 'written';
    case 'edit':
      return 'edited';
    case 'patch':
      return operation.movedFrom === null ? 'patched' : 'moved';
    case 'delete':
      return operation.movedTo === null ? 'deleted' : 'moved';
  }
}

function countLines({ before, after, extent }: TextChange): FileCall['lines'] {
  const linesIn = (text: string): number => (text === '' ? 0 : text.replace(/\n$/, '').split('\n').length);
  if (!before || !after) return { added: linesIn(after), removed: extent === 'after-only' ? null : linesIn(before) };
  const parts = diffLines(before, after, { maxEditLength: MAX_COUNTED_LINES });
  const sum = (side: 'added' | 'removed'): number =>
    (parts ?? []).reduce((n, part) => n + (part[side] ? part.count : 0), 0);
  return parts ? { added: sum('added'), removed: sum('removed') } : null;
}

function callOf({ trace }: Inspection, { touch: { call, nth }, operation, change }: ReplayedTouch): FileCall {
  const other =
    operation.kind === 'patch' ? operation.movedFrom : operation.kind === 'delete' ? operation.movedTo : null;
  return {
    id: call.id,
    nth,
    name: labelOf(call),
    verb: verbOf(operation),
    moved:
      other === null
        ? null
        : { direction: operation.kind === 'patch' ? 'from' : 'to', path: oneLine(other, PATH_CHARS) },
    status: statusOf(call),
    startMs: trace.offsetOf(call.at),
    extent: change?.extent ?? null,
    lines: change && countLines(change),
  };
}

export async function fileCalls(
  inspection: Inspection,
  { file, offset, limit }: Page & { file: number },
  signal?: AbortSignal,
): Promise<{ total: number; calls: FileCall[] }> {
  const touches = await touchesOf(inspection, signal);
  const [path, own] = [...touches][file] ?? ['', []];
  const steps = await runInSlices(replay(touches, path, own.slice(offset, offset + limit)), signal);
  return { total: own.length, calls: steps.map((step) => callOf(inspection, step)) };
}

export async function fileChange(
  inspection: Inspection,
  { id, nth }: { id: EventId; nth: number },
  signal?: AbortSignal,
): Promise<OpenedChange> {
  const call = inspection.event(id);
  const path = pathKey((call.kind === 'call' && operationsOf(call)[nth]?.path) || '');
  const touches = await touchesOf(inspection, signal);
  const wanted = touches.get(path)?.filter((touch) => touch.call === call && touch.nth === nth) ?? [];
  const [step] = await runInSlices(replay(touches, path, wanted), signal);
  if (!step?.change) throw new Error('The trace records no change by that call.');
  return { ...step.change, path, verb: verbOf(step.operation), status: statusOf(step.touch.call) };
}
