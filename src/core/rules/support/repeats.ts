// What makes one call a repeat of another.
import { isDeepStrictEqual } from 'node:util';
import { type Body, readArguments, readBody } from '../../model/body';
import type { Call } from '../../model/events';

/** Three tries are a fair retry. */
export const REPEATS = 4;

export const WAITING_TOOL = /wait|poll|sleep|watch|monitor|status|output|stdin|jobs|^read_(?:bash|agent|powershell)$/i;
const WAITING_COMMAND = /(?:^|["';&|(]|\\n)\s*(?:sleep|wait|watch|Start-Sleep)\b|"action":"(?:poll|wait)"/;
/** What a harness puts before a result, and differs each time. */
const RUN_HEADER = /^(?:Chunk ID|Wall time):? .*\n/gm;

function resultOf(output: Body | null): unknown {
  const value = readBody(output);
  return typeof value === 'string' ? value.replace(RUN_HEADER, '') : value;
}

export function isRepeat(earlier: Call, call: Call): boolean {
  if (!call.input || !call.output || earlier.status !== call.status || call.extra?.hosted) return false;
  try {
    // The results first: the calls' fingerprints match, so their arguments most likely do.
    if (!isDeepStrictEqual(resultOf(earlier.output), resultOf(call.output))) return false;
    const input = readArguments(call.input);
    return isDeepStrictEqual(readArguments(earlier.input), input) && !WAITING_COMMAND.test(JSON.stringify(input));
  } catch (error) {
    // Nested too deeply to compare, which is no proof of a loop.
    if (error instanceof RangeError) return false;
    throw error;
  }
}
