// Invariants about which calls are made, and in what order.
import { oneLine } from '../../display/text';
import { plural } from '../../display/units';
import type { Call } from '../../model/events';
import type { Report, RuleContext } from '../rule';
import { nameOf, tokenOf } from '../support/calls';
import type { CallPattern, Claim } from './declarations';
import { type Match, Matches } from './matches';
import {
  atTheEnd,
  held,
  inReadingOrder,
  isRunning,
  type Judge,
  type Outcome,
  undecided,
  unlessDamaged,
  violated,
} from './outcome';

export type OrderClaim = Extract<Claim, { partner: CallPattern }>;

const STILL_RUNNING = 'The run is still going, and may yet satisfy it.';

function lacksData(count: number): Outcome {
  return undecided(
    `For ${plural(count, 'call')}, the trace lacks the arguments, result or status that would decide it.`,
  );
}

function reportOn(call: Call, fault: string): Report {
  return { ref: tokenOf(call), event: call, message: `${nameOf(call)} ${fault}.` };
}

export function neverJudge(pattern: CallPattern): Judge {
  const matches = new Matches(pattern);
  const decide = (context: RuleContext): Outcome => {
    const found = matches.all();
    const reports = found
      .filter(({ isCertain }) => isCertain)
      .map(({ call }) => reportOn(call, `is forbidden: never ${pattern.label}`));
    if (reports.length > 0) return violated(`${plural(reports.length, 'call matches', 'calls match')}.`, reports);
    return found.length > 0 ? lacksData(found.length) : held(context, 'No call matches');
  };
  return { searches: [matches], decide };
}

export function eventuallyJudge(pattern: CallPattern): Judge {
  const matches = new Matches(pattern);
  const decide = (context: RuleContext): Outcome => {
    const found = matches.all();
    const match = found.find(({ isCertain }) => isCertain);
    if (match) return { verdict: 'held', reason: `${nameOf(match.call)} matches.`, reports: [] };
    if (isRunning(context)) return undecided(STILL_RUNNING);
    if (found.length > 0) return lacksData(found.length);
    const reports = atTheEnd(context.trace, `The run ends here without the call that it must make: ${pattern.label}.`);
    return unlessDamaged(context, violated('No call matches.', reports));
  };
  return { searches: [matches], decide };
}

/** Goes through the calls from the side on which partners must lie, and sorts those that have none. */
function withoutPartner(
  subjects: Match[],
  partners: Match[],
  isBackwards: boolean,
): { alone: Match[]; doubtful: number } {
  const subjectOf = new Map(subjects.map((match) => [match.call, match]));
  const partnerOf = new Map(partners.map((match) => [match.call, match]));
  const calls = inReadingOrder([...new Set([...subjectOf.keys(), ...partnerOf.keys()])]);
  const certain = new Set<string | null>();
  const possible = new Set<string | null>();
  const alone: Match[] = [];
  let doubtful = 0;
  for (const call of isBackwards ? calls.reverse() : calls) {
    const subject = subjectOf.get(call);
    if (subject && (subject.key === null || !certain.has(subject.key))) {
      if (subject.key === null || !subject.isCertain || possible.has(subject.key) || possible.has(null)) doubtful++;
      else alone.push(subject);
    }
    const partner = partnerOf.get(call);
    // A call whose recorded arguments lack the one that must be the same can't be a partner.
    if (partner && (partner.key !== null || !call.input)) {
      (partner.isCertain && partner.key !== null ? certain : possible).add(partner.key);
    }
  }
  return { alone, doubtful };
}

export function orderJudge({ kind, calls, partner, same }: OrderClaim): Judge {
  const subjects = new Matches(calls, same);
  const partners = new Matches(partner, same);
  const isFollowed = kind === 'followed_by';
  const relation = `${isFollowed ? 'followed' : 'preceded'} by ${partner.label}`;
  const decide = (context: RuleContext): Outcome => {
    const found = subjects.all();
    const { alone, doubtful } = withoutPartner(found, partners.all(), isFollowed);
    if (isFollowed && isRunning(context) && alone.length + doubtful > 0) return undecided(STILL_RUNNING);
    if (alone.length === 0 && doubtful > 0) return lacksData(doubtful);
    if (alone.length === 0)
      return held(
        context,
        found.length > 0 ? `True of ${plural(found.length, 'matching call')}` : 'It applies to no call',
      );
    const reports = alone.map(({ call, key }) =>
      reportOn(call, `is not ${relation}${key ? ` with ${oneLine(same.join(', '))} ${oneLine(key, 120)}` : ''}`),
    );
    return unlessDamaged(context, violated(`Not true of ${plural(alone.length, 'call')}.`, reports));
  };
  return { searches: [subjects, partners], decide };
}
