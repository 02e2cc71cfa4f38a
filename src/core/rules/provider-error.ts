import { largestAdditions } from '../analysis/context/largest';
import { oneLine, quote } from '../display/text';
import { formatCount } from '../display/units';
import type { Thread, TraceEvent } from '../model/events';
import type { Related } from '../model/facts';
import type { Failure } from '../model/observations';
import type { Trace } from '../model/trace';
import { gistOf, isAnswer, TOO_LONG } from './demands/wording';
import type { Report, Rule } from './rule';
import { recordsEndings } from './support/calls';

const LINKED_ADDITIONS = 3;
const BAD_REQUEST = /\b400\b|invalid_request/;
const PIECES: Partial<Record<TraceEvent['kind'], string>> = {
  user: 'a prompt',
  text: 'an answer',
  reasoning: 'reasoning',
};

function messageOf({ event, scope, code, text }: Failure): string {
  const subject = event?.kind === 'round' ? `${event.label} ${event.number}` : `The ${scope}`;
  const unexplained = event?.kind === 'round' ? ', so its response was not completed.' : ', and no reason is recorded.';
  return `${subject} failed${code ? ` (${oneLine(code, 60)})` : ''}${text ? `: ${quote(text, 200)}` : unexplained}`;
}

/** They are read from the file, and can't change once the refusal is written. */
class Overflows {
  private readonly known = new Map<TraceEvent, Related[]>();

  constructor(private readonly trace: Trace) {}

  largestBefore(refusal: TraceEvent): Related[] {
    const places =
      this.known.get(refusal) ??
      largestAdditions(this.trace, refusal, LINKED_ADDITIONS).map(({ kind, event, tokens }) => {
        const result = kind === 'result' && event.kind === 'call' ? event.resultRef : null;
        const call = event.kind === 'call' && `the ${oneLine(event.name, 60)} ${result ? 'result' : 'call'}`;
        const what = call || (PIECES[event.kind] ?? 'injected context');
        return { ref: result ?? event.ref, event, message: `≈${formatCount(tokens)} tokens of the context: ${what}` };
      });
    this.known.set(refusal, places);
    return [...places];
  }
}

/** Nothing in between has changed the history that was refused: no answer, no compaction and no rewind. */
function isRetry(trace: Trace, from: TraceEvent, to: TraceEvent): boolean {
  if (from.abandoned !== to.abandoned) return false;
  const between = trace.events.slice(from.id, to.id).filter(({ thread }) => thread === to.thread);
  return !between.some((event) =>
    event.kind === 'round' ? isAnswer(trace, event) : event.extra?.marker === 'compaction',
  );
}

export const providerError: Rule = {
  id: 'provider-error',
  severity: 'warning',
  label: 'No request fails',
  help: {
    meaning: 'The provider sent an error, or a round or the whole run failed.',
    cause: 'A rate limit, an outage, a context that is too long, or a request that the provider refused.',
    fix: "Read the provider's message. Retry passing faults with a back-off. If the prompt is too long, compact, or rewind to before the largest addition, which the finding links.",
  },
  isScriptable: true,
  survivesGuess: true,
  cannotJudge: (context) => (recordsEndings(context) ? null : 'This trace does not record how its requests ended.'),
  check({ trace, keep }) {
    const reports: Report[] = [];
    const lastRefusals = new Map<Thread, { event: TraceEvent; gist: string; related: Related[] }>();
    // Runs that are shown together share a thread, but no context.
    const hasOneContext = trace.runs.size <= 1 || trace.traceId !== null;
    for (const failure of trace.facts.saw.failures.unusual) {
      const { ref, event, code = '', text = '' } = failure;
      const report: Report = { ref, event, message: messageOf(failure) };
      const isTooLong = TOO_LONG.test(text);
      if (event && hasOneContext && (isTooLong || BAD_REQUEST.test(`${code} ${text}`))) {
        const [last, gist] = [lastRefusals.get(event.thread), isTooLong ? 'too long' : gistOf(text)];
        if (last?.gist === gist && isRetry(trace, last.event, event)) {
          last.related.push({ ref, event, isRefusal: isTooLong, message: 'Refused again' });
          last.event = event;
          continue;
        }
        report.related = isTooLong ? keep(Overflows).largestBefore(event) : [];
        lastRefusals.set(event.thread, { event, gist, related: report.related });
      }
      reports.push(report);
    }
    return reports;
  },
};
