import type { Ref } from '../source/node';
import type { Report, Rule } from './rule';

/** One misplaced event makes its neighbours look misplaced too. An SSE event takes three lines. */
const DERAILED_LINES = 6;

function followsClosely(earlier: Ref, later: Ref): boolean {
  if (earlier.file !== later.file || earlier.start >= later.start) return false;
  const lineOf = ({ file, start }: Ref): number => file.positions.at(start).line;
  const distance = lineOf(later) - lineOf(earlier);
  return distance > 0 && distance <= DERAILED_LINES;
}

export const streamOrder: Rule = {
  id: 'stream-order',
  severity: 'error',
  label: 'Stream events come in order',
  help: {
    meaning:
      'A stream event comes where the protocol does not allow it: for a block that is not open, inside another message, or after a gap.',
    cause: 'A retry was spliced into the same stream, or a proxy dropped or reordered events.',
    fix: 'Start a fresh buffer for each attempt, and pass events on in the order in which they arrive.',
  },
  yieldsTo: ['loss'],
  isScriptable: true,
  cannotJudge: ({ trace }) => (trace.facts.streams > 0 ? null : 'The trace holds no response stream.'),
  check(context) {
    const reports: Report[] = [];
    let previous: Report | undefined;
    for (const fault of context.trace.facts.streamFaults.filter(({ kind }) => kind === 'stream-order')) {
      const first = previous && followsClosely(previous.ref, fault.ref) ? reports.at(-1) : undefined;
      if (first) first.related?.push({ ref: fault.ref, event: fault.event, message: fault.message });
      else reports.push({ ...fault, related: [...(fault.related ?? [])] });
      previous = fault;
    }
    return reports;
  },
};
