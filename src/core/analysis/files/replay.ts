// Rebuilds a file from the trace alone. Nothing here touches the disk by a path that the trace names.
import { statusOf } from '../../model/events';
import { applyEdits, applyHunks } from './apply';
import { type Operation, operationsOf, textOfLines } from './operation';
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

const BETWEEN_EXCERPTS = '⋯\n';

function excerptOf(pairs: { before: string; after: string }[], content: string | null): TextChange {
  const side = (name: 'before' | 'after'): string =>
    pairs.map((pair) => (/(?:^|\n)$/.test(pair[name]) ? pair[name] : `${pair[name]}\n`)).join(BETWEEN_EXCERPTS);
  return { before: side('before'), after: side('after'), extent: content === null ? 'excerpt' : 'diverged' };
}

/** `content` is the file before the operation: null if unknown, and empty if there was none. */
function changeOf(operation: Operation, content: string | null): TextChange | null {
  const whole = (before: string | null, after: string | null): TextChange | null =>
    before === null || after === null ? null : { before, after, extent: 'whole' };
  switch (operation.kind) {
    case 'read':
      return null;
    case 'write': {
      const after = operation.content;
      if (after === null) return null;
      return whole(content ?? (operation.isNew ? '' : null), after) ?? { before: '', after, extent: 'after-only' };
    }
    case 'delete':
      return operation.movedTo === null ? whole(operation.content ?? content, '') : null;
    case 'edit': {
      // An edit that replaces nothing creates its file.
      const before = content ?? (operation.edits[0]?.before === '' ? '' : null);
      return (
        whole(before, before === null ? null : applyEdits(before, operation.edits)) ??
        excerptOf(operation.edits, content)
      );
    }
    case 'patch': {
      const { hunks, movedFrom } = operation;
      if (hunks.length === 0) return movedFrom === null ? null : whole(content, content);
      const pairs = hunks.map(({ before, after }) => ({ before: textOfLines(before), after: textOfLines(after) }));
      return whole(content, content === null ? null : applyHunks(content, hunks)) ?? excerptOf(pairs, content);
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
