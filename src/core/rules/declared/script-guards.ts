// Which events of a test's script an expectation is about.
import { posix } from 'node:path';
import { readArguments } from '../../model/body';
import type { Call } from '../../model/events';
import type { Trace } from '../../model/trace';
import { valueAt } from '../../source/node';

/** What parts a path from the rest of a shell command or a patch. */
const SEPARATORS = /[\s"'`<>|&;()=,]+/;
const LOOKS_ONLY = /^(?:read|list|search|grep|glob|view|ls)/i;

export function normalPath(path: string): string {
  return posix.normalize(path).replace(/(?<=.)\/$/, '');
}

/** A folder exists as soon as a file in it does. */
export function isAtOrUnder(candidate: string, path: string): boolean {
  const normal = normalPath(candidate);
  return normal === path || normal.startsWith(`${path}/`);
}

function names(input: unknown, path: string): boolean {
  const values = [input];
  for (const value of values) {
    if (typeof value === 'string') {
      if (value.includes(path) && [value, ...value.split(SEPARATORS)].some((word) => isAtOrUnder(word, path)))
        return true;
    } else if (typeof value === 'object' && value !== null)
      for (const member of Object.values(value)) values.push(member);
  }
  return false;
}

/** The scripted calls that name a path and could change what is there. */
export function callsTouching(trace: Trace, path: string): Call[] {
  const normal = normalPath(path);
  return trace.calls.filter((call) => {
    const input = readArguments(call.input);
    const action = valueAt(input, 'action');
    return !LOOKS_ONLY.test(typeof action === 'string' ? action : call.name) && names(input, normal);
  });
}
