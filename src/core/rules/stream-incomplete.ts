import { plural } from '../display/units';
import type { Round } from '../model/events';
import { memberOf, type Ref, refAt } from '../source/node';
import type { Rule } from './rule';

function tokenOf({ ref }: Round): Ref {
  const opening = ref.file.read(ref);
  return refAt(ref, ['type', 'id'].find((key) => memberOf(opening, key)) ?? 'choices');
}

export const streamIncomplete: Rule = {
  id: 'stream-incomplete',
  severity: 'error',
  label: 'Every response stream is closed',
  help: {
    meaning:
      'A streamed response has neither a closing event nor an error, so it may be only part of what the model meant to say.',
    cause: 'The connection dropped, a proxy timed out, or the capture stopped early.',
    fix: 'Treat a stream without its closing event as failed: run none of its calls, and ask again.',
  },
  yieldsTo: ['loss', 'stream-order'],
  isScriptable: true,
  cannotJudge(context) {
    const { streams, openStreams } = context.trace.facts;
    if (streams === 0) return 'The trace holds no response stream.';
    return openStreams.size > 0 ? 'A response is still streaming.' : null;
  },
  *check(context) {
    const { trace, growing } = context;
    const faults = context.trace.facts.streamFaults.filter(({ kind }) => kind === 'stream-incomplete');
    yield* faults;
    const reported = new Set(faults.map(({ event }) => event));
    for (const round of growing ? [] : trace.facts.openStreams) {
      if (round.thread.status === 'running' || reported.has(round)) continue;
      const calls = round.calls.length > 0 ? `, and its ${plural(round.calls.length, 'call')} must not run` : '';
      yield {
        ref: tokenOf(round),
        event: round,
        message: `${round.label} ${round.number} has no closing event and no error, so the response was cut off${calls}.`,
      };
    }
  },
};
