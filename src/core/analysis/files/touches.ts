// Which calls touched which path. Only names are kept: contents are rebuilt when they are wanted.
import { posix, win32 } from 'node:path';
import { asShellPath } from '../../display/paths';
import type { Call } from '../../model/events';
import { walk } from '../../model/placement';
import type { Trace } from '../../model/trace';
import { type Operation, operationsOf } from './operation';

export interface Touch {
  call: Call;
  /** Its place among the call's operations: one patch may touch several files. */
  nth: number;
  kind: Operation['kind'];
  /** Its place among all touches, in reading order. */
  order: number;
  isMove: boolean;
}

/** By path, in the order of the first touch. */
export type Touches = Map<string, Touch[]>;

/**
 * `./a` and `a` are one file, as are `c:/a` and `C:\a`.
 * A relative and an absolute path stay two: the trace may not say where the agent stood.
 */
export function pathKey(path: string): string {
  const spelled = asShellPath(path);
  return (/^[A-Z]:\\/.test(spelled) ? win32 : posix).normalize(spelled);
}

export function* collectTouches(trace: Trace): Generator<void, Touches> {
  const touches: Touches = new Map();
  let order = 0;
  for (const { event: call } of walk(trace.main.events, ({ kind }) => kind !== 'fold')) {
    if (call.kind !== 'call') continue;
    for (const [nth, operation] of operationsOf(call).entries()) {
      const isMove = operation.kind === 'patch' && operation.movedFrom !== null;
      const touch = { call, nth, kind: operation.kind, order: order++, isMove };
      const key = pathKey(operation.path);
      // A copy: a path cut from a patch would keep the whole patch alive.
      if (!touches.get(key)?.push(touch)) touches.set(structuredClone(key), [touch]);
    }
    yield;
  }
  return touches;
}
