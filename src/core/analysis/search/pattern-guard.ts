// A user's regular expression can backtrack without end, and only the engine can stop it.
import { createContext, Script } from 'node:vm';

/** Far more than a sound pattern needs for a few megabytes, even on a busy machine. */
export const PATTERN_TIMEOUT_MS = 2000;

export class RunawayPattern extends Error {
  constructor(readonly pattern: RegExp) {
    super(
      'The pattern was stopped because it backtracks too much. Bound its repeats, as in \\w{1,64} for \\w+, and nest none, as (a+)+ does.',
    );
  }
}

let sandbox: { script: Script; context: { work?: () => unknown } } | undefined;

/**
 * Runs `work`, which applies `pattern`, and throws a `RunawayPattern` if it takes too long. Each call starts a watchdog
 * thread, so hand over many texts at once. `work` may be stopped anywhere, so read the texts beforehand.
 */
export function guarded<T>(pattern: RegExp, work: () => T, timeoutMs = PATTERN_TIMEOUT_MS): T {
  const { script, context } = (sandbox ??= { script: new Script('work()'), context: createContext({}) });
  context.work = work;
  try {
    return script.runInContext(context, { timeout: timeoutMs }) as T;
  } catch (error) {
    throw (error as NodeJS.ErrnoException).code === 'ERR_SCRIPT_EXECUTION_TIMEOUT'
      ? new RunawayPattern(pattern)
      : error;
  } finally {
    context.work = undefined;
  }
}
