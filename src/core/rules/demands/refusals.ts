// Finds the failures that word a demand, and the histories that they or the trace's requests put up for judgement.
import { countWhile, groupBy } from '../../lists';
import type { Thread } from '../../model/events';
import type { SentRequest } from '../../model/requests';
import type { Trace } from '../../model/trace';
import type { Refusal } from './demand';
import { activeContext, type History, historyOfLog, historyOfRequest } from './history';
import { providerOf } from './providers';
import { demandsIn } from './table';
import { isAnswer, wordingOf } from './wording';

/** Twice what any provider takes. A larger body is a saved transcript, and too costly to parse whole. */
const MAX_REQUEST_BYTES = 64 * 2 ** 20;

/** Goes on where it stopped, as the trace grows. */
export class Refusals {
  private readonly found: Refusal[] = [];
  private seen = 0;

  constructor(private readonly trace: Trace) {}

  all(): readonly Refusal[] {
    for (let failure; (failure = this.trace.facts.saw.failures.unusual[this.seen]); this.seen++) {
      if (!failure.text || !failure.event) continue;
      const wording = wordingOf(failure.text);
      const demands = demandsIn(wording);
      if (demands.size > 0) this.found.push({ ...wording, failure, at: failure.event.id, demands });
    }
    return this.found;
  }
}

export interface Submission {
  history: History;
  /** Those of this history that still stand. */
  refusals: readonly Refusal[];
  /** The same for the requests of one conversation. */
  conversation: number;
}

export function requestBefore({ facts }: Trace, id: number): SentRequest | undefined {
  const { requests } = facts.saw;
  return requests[countWhile(requests, ({ endsAt }) => endsAt <= id) - 1];
}

function* requestsOf(trace: Trace, refusals: readonly Refusal[]): Iterable<Submission> {
  const { requests } = trace.facts.saw;
  const refused = groupBy(refusals, ({ at }) => requestBefore(trace, at));
  for (const [index, request] of requests.entries()) {
    const reply = trace.rounds[countWhile(trace.rounds, ({ id }) => id < request.endsAt)];
    const isAnswered = reply && reply.id < (requests[index + 1]?.startsAt ?? Infinity) && reply.status !== 'failed';
    const own = refused.get(request) ?? [];
    if (own.length === 0 && (isAnswered || request.isSuperseded)) continue;
    if (request.body.end - request.body.start > MAX_REQUEST_BYTES) continue;
    yield { history: historyOfRequest(request), refusals: own, conversation: request.opensAt };
  }
}

/** Another provider's answer says nothing of what this one will do with the history. */
function standing(trace: Trace, thread: Thread, refusals: readonly Refusal[]): Refusal[] {
  const rounds = trace.rounds.filter((round) => round.thread === thread);
  const answers = rounds.filter((round) => isAnswer(trace, round));
  const lastAnswers = new Map(answers.map(({ id, model }) => [providerOf(model), id]));
  return refusals.filter(({ at, demands }) => {
    const asked = rounds[countWhile(rounds, ({ id }) => id <= at) - 1];
    const [worded] = demands.values();
    const refuser = (asked?.status === 'failed' && providerOf(asked.model)) || worded;
    // Gateways borrow others' wordings. If the log has no model of the wording's provider, any answer counts.
    const isKnown = refuser === 'Claude' || rounds.some(({ model }) => providerOf(model) === refuser);
    const answeredAt = isKnown ? [lastAnswers.get(refuser), lastAnswers.get(undefined)] : [answers.at(-1)?.id];
    return answeredAt.every((id) => id === undefined || id < at);
  });
}

function* logsOf(trace: Trace, refusals: readonly Refusal[]): Iterable<Submission> {
  // Runs that are shown together share a thread, but no context.
  if (trace.runs.size > 1 && trace.traceId === null) return;
  for (const [thread, own] of groupBy(refusals, ({ failure }) => failure.event?.thread ?? trace.main)) {
    const open = standing(trace, thread, own);
    const last = open.at(-1);
    if (!last) continue;
    const context = activeContext(thread);
    const current = open.filter(({ at }) => at > (context[0]?.id ?? Infinity));
    const history = historyOfLog(context.filter(({ id }) => id < last.at));
    yield { history, refusals: current, conversation: last.at };
  }
}

export function submissionsOf(trace: Trace, refusals: readonly Refusal[]): Iterable<Submission> {
  return trace.facts.saw.requests.length > 0 ? requestsOf(trace, refusals) : logsOf(trace, refusals);
}
