// Rebuilds a file from the trace alone. Nothing here touches the disk by a path that the trace names.
import { statusOf } from '../../model/events';
import type { Replacement } from '../tools';
import { applyEdits, applyHunks } from './apply';
import { type Operation, operationsOf, textOfLines } from './operation';
import { type Hunk, hunksOf, reversed } from './patch';
import { pathKey, type Touch, type Touches } from './touches';

/**
 * How much of a change the trace tells. `whole`: the file before and after. `after-only`: not what it replaced.
 * `excerpt`: only the changed lines. `diverged`: the same, because the change doesn't fit what the trace knew.
 */
export type Extent = 'whole' | 'after-only' | 'excerpt' | 'diverged';

export interface TextChange {
  before: string;
  after: string;
  extent: Extent;
}

export interface ReplayedTouch {
  touch: Touch;
  operation: Operation;
  /** Null for a read, a call that changed nothing, and a change whose content is not recorded. */
  change: TextChange | null;
}

interface Excerpted {
  before: string;
  after: string;
  /** From 0. */
  line?: number | null;
}

function excerptOf(pairs: Excerpted[], content: string | null): TextChange {
  const gapBefore = ({ line }: Excerpted, index: number): string =>
    line ? `⋯ line ${line + 1}\n` : index > 0 ? '⋯\n' : '';
  const side = (name: 'before' | 'after'): string =>
    pairs.map((pair, index) => gapBefore(pair, index) + pair[name].replace(/(?<=[^\n])$/, '\n')).join('');
  return { before: side('before'), after: side('after'), extent: content === null ? 'excerpt' : 'diverged' };
}

function excerptOfHunks(hunks: readonly Hunk[], content: string | null): TextChange {
  const pairs = hunks.map(({ before, after, line }) => ({
    before: textOfLines(before),
    after: textOfLines(after),
    line,
  }));
  return excerptOf(pairs, content);
}

function whole(before: string | null, after: string | null): TextChange | null {
  return before === null || after === null ? null : { before, after, extent: 'whole' };
}

/**
 * The reported hunks are what really happened, as the person may have amended the edit. But tools print them for
 * display, with tabs as spaces, so the arguments are taken wherever the two agree.
 */
function edited(before: string, edits: readonly Replacement[], hunks: readonly Hunk[]): string | null {
  const asked = applyEdits(before, edits);
  const reported = hunks.length > 0 ? applyHunks(before, hunks) : null;
  const squeezed = (text: string): string => text.replace(/[ \t]+/g, '').trimEnd();
  return reported === null || (asked !== null && squeezed(asked) === squeezed(reported)) ? asked : reported;
}

/** `rebuilt` is the file as earlier calls left it: null if unknown, and empty if there was none. */
function changeOf(operation: Operation, rebuilt: string | null): TextChange | null {
  const { reported } = operation;
  const content = reported?.kind === 'add' ? '' : (reported?.before ?? rebuilt);
  const reportedHunks = hunksOf(reported?.diff ?? '');
  switch (operation.kind) {
    case 'read':
      return null;
    case 'write': {
      const after = operation.content;
      if (after === null) return null;
      const canUndo = reported?.before === undefined && reportedHunks.length > 0;
      const undone = canUndo ? applyHunks(after, reversed(reportedHunks)) : null;
      const before = undone ?? content ?? (operation.isNew ? '' : null);
      return whole(before, after) ?? { before: '', after, extent: 'after-only' };
    }
    case 'delete':
      return operation.movedTo === null ? whole(operation.content ?? content, '') : null;
    case 'edit': {
      const { edits } = operation;
      // An edit that replaces nothing creates its file.
      const before = content ?? (edits[0]?.before === '' ? '' : null);
      return (
        whole(before, reported?.after ?? (before === null ? null : edited(before, edits, reportedHunks))) ??
        (reportedHunks.length > 0 ? excerptOfHunks(reportedHunks, content) : excerptOf(edits, content))
      );
    }
    case 'patch': {
      const { hunks, movedFrom } = operation;
      if (hunks.length === 0) return movedFrom === null ? null : whole(content, content);
      return whole(content, content === null ? null : applyHunks(content, hunks)) ?? excerptOfHunks(hunks, content);
    }
  }
}

/** The path's touches up to `last`, with those of every file that was moved to it, in order. */
function lineageOf(touches: Touches, path: string, last: number): Touch[] {
  const paths = new Set([path]);
  const lineage: Touch[] = [];
  for (const each of paths) {
    for (const touch of touches.get(each) ?? []) {
      if (touch.order > last) break;
      lineage.push(touch);
      const move = touch.isMove ? operationsOf(touch.call)[touch.nth] : undefined;
      if (move?.kind === 'patch' && move.movedFrom !== null) paths.add(pathKey(move.movedFrom));
    }
  }
  return lineage.sort((a, b) => a.order - b.order);
}

/** The steps of `wanted`, which are neighbouring touches of `path`. It yields wherever it may pause. */
export function* replay(touches: Touches, path: string, wanted: readonly Touch[]): Generator<void, ReplayedTouch[]> {
  const contents = new Map<string, string | null>();
  const steps: ReplayedTouch[] = [];
  for (const touch of lineageOf(touches, path, wanted.at(-1)?.order ?? -1)) {
    const isWanted = wanted.includes(touch);
    const operation = isWanted || touch.kind !== 'read' ? operationsOf(touch.call)[touch.nth] : undefined;
    if (!operation) continue;
    const status = statusOf(touch.call);
    let change: TextChange | null = null;
    if (operation.kind !== 'read' && (status === 'ok' || status === 'unknown')) {
      const source = operation.kind === 'patch' ? (operation.movedFrom ?? operation.path) : operation.path;
      change = changeOf(operation, contents.get(pathKey(source)) ?? null);
      const isKnown = change?.extent === 'whole' || change?.extent === 'after-only';
      const after = operation.kind === 'delete' ? '' : isKnown ? (change?.after ?? null) : null;
      // With no recorded outcome, the file may be as it was or as it was meant to be.
      contents.set(pathKey(operation.path), status === 'ok' ? after : null);
    }
    if (isWanted) steps.push({ touch, operation, change });
    yield;
  }
  return steps;
}
