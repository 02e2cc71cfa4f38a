// Holds a trace's histories to the table of demands, and ties each refusal to the finding that caused it.
import { plural } from '../../display/units';
import { groupBy } from '../../lists';
import type { TraceEvent } from '../../model/events';
import type { Related } from '../../model/facts';
import type { Ref } from '../../source/node';
import { EventLocator } from '../causes/reach';
import type { Report, RuleContext } from '../rule';
import { tokenOf } from '../support/calls';
import { type Demand, NO_REFUSAL, type Refusal } from './demand';
import { activeContext } from './history';
import { Refusals, requestBefore, type Submission, submissionsOf } from './refusals';
import { DEMANDS } from './table';
import { gistOf, names } from './wording';

interface Found {
  rule: string;
  report: Report;
  refusals: Refusal[];
}

const RULES_WITH_BREACHES = new Set(DEMANDS.flatMap(({ rule, breaches }) => (breaches ? rule : [])));

/** The same for one token, whichever record a reference to it starts from. */
function placeOf(ref: Ref): string {
  const steps: unknown[] = [];
  for (let step = ref.decode; step; step = step.after ?? null) steps.push(step.name, step.args?.[0]);
  return [ref.file.path, ref.file.spanOf(ref).start, ...steps].join('/');
}

function* breachesOf(demand: Demand, { history, refusals }: Submission): Iterable<Found> {
  const { rule, breaches, binds } = demand;
  const { request } = history;
  if (!breaches) return;
  const naming = refusals.filter(({ demands }) => demands.has(demand));
  // Refusals of one kind may name different calls or limits.
  const alike = groupBy(naming, ({ text }) => gistOf(text));
  for (const own of alike.values()) {
    const refuser = request?.provider ?? own[0].demands.get(demand);
    for (const breach of breaches(history, own[0])) {
      const later = request ? own : own.filter(({ failure }) => failure.ref.start > breach.ref.start);
      const message = `${breach.message}, so ${refuser} refuses ${request ? 'the request' : 'to go on with this session'}.`;
      if (later.length > 0) yield { rule, report: { ...breach, message, severity: 'error' }, refusals: later };
    }
  }
  if (naming.length > 0 || !request || !binds?.(request)) return;
  for (const breach of breaches(history, NO_REFUSAL)) {
    const message = `${breach.message}; ${request.provider ?? 'the provider'} is likely to refuse the request.`;
    yield { rule, report: { ...breach, message, severity: 'warning' }, refusals: [] };
  }
}

/** Each breach once: two demands may see one token, and a request that is sent again holds it again. */
function judge(submissions: Iterable<Submission>): Found[] {
  const found: Found[] = [];
  const known = new Map<string, Found>();
  for (const submission of submissions) {
    const counts = new Map<string, number>();
    const { history, refusals } = submission;
    const { request } = history;
    const due = refusals.length > 0 ? DEMANDS : DEMANDS.filter(({ binds }) => request && binds?.(request));
    for (const one of due.flatMap((demand) => [...breachesOf(demand, submission)])) {
      const { ref, message } = one.report;
      const [place, fault] = [placeOf(ref), `${submission.conversation}/${message}`];
      if (!known.has(place)) counts.set(fault, (counts.get(fault) ?? 0) + 1);
      const occurrence = `${fault}/${counts.get(fault)}`;
      const first = known.get(place) ?? known.get(occurrence);
      if (first) first.refusals = [...new Set([...first.refusals, ...one.refusals])];
      else found.push(one);
      known.set(place, first ?? one).set(occurrence, first ?? one);
    }
  }
  return found;
}

function idsOf({ ref, related = [] }: Report): unknown[] {
  const events = related.map(({ event }) => (event?.kind === 'call' ? event.callId : null));
  return [ref.file.read(ref), ...events];
}

/** Lasts for one run of the checker. */
export class Verdicts {
  private found: Found[] | undefined;
  private readonly refusals: readonly Refusal[];

  constructor(private readonly context: RuleContext) {
    this.refusals = context.keep(Refusals).all();
  }

  /** The reports that the table adds to a rule's own. */
  breachesOf(rule: string): Report[] {
    if (!RULES_WITH_BREACHES.has(rule)) return [];
    this.found ??= judge(submissionsOf(this.context.trace, this.refusals));
    return this.found.filter((one) => one.rule === rule).map(({ report }) => report);
  }

  /**
   * Gives each cause its refusals as related places, and marks their own reports as explained. A breach that another
   * rule reports on the same token gives way to that report. `stands` tells a report that will become a finding.
   */
  link(reports: ReadonlyMap<string, readonly Report[]>, stands: (rule: string, report: Report) => boolean): void {
    const { found = [], refusals } = this;
    if (found.length + refusals.length === 0) return;
    const breaches = new Set(found.map(({ report }) => report));
    const others = [...new Set(['invalid-field', ...DEMANDS.map(({ rule }) => rule)])].flatMap((rule) =>
      (reports.get(rule) ?? [])
        .filter((report) => !breaches.has(report) && stands(rule, report))
        .map((report): Found => ({ rule, report, refusals: [] })),
    );
    this.matchRefusals(others);
    const byPlace = groupBy(found.length > 0 ? others : [], ({ report }) => placeOf(report.ref));
    for (const breach of found) {
      const twin = byPlace.get(placeOf(breach.report.ref))?.[0] ?? others.find((other) => isEcho(breach, other));
      if (!twin) continue;
      breach.report.explainedBy = twin.rule;
      twin.report.remedy ??= breach.report.remedy;
      twin.refusals.push(...breach.refusals);
    }

    const failures = new Map(reports.get('provider-error')?.map((report) => [report.ref, report]));
    const causes = [...others, ...found.filter(({ rule, report }) => reports.has(rule) && stands(rule, report))];
    for (const { rule, report, refusals: own } of causes.filter((cause) => cause.refusals.length > 0)) {
      const ordered = [...new Set(own)].sort((a, b) => a.at - b.at);
      const places = ordered.map(({ failure: { ref, event } }, index) => {
        const failure = failures.get(ref);
        if (failure) failure.explainedBy = rule;
        const count = ordered.length > 1 ? `, the first of ${plural(ordered.length, 'time')}` : '';
        return { ref, event, isRefusal: true, message: index === 0 ? `Refused here${count}` : 'Refused again' };
      });
      report.related = [...(report.related ?? []), ...places];
    }
    for (const refusal of refusals.filter(({ namesAnId }) => namesAnId)) {
      const failure = failures.get(refusal.failure.ref);
      if (failure && !failure.explainedBy) failure.related = [...this.callNamedBy(refusal), ...(failure.related ?? [])];
    }
  }

  /** The file shows no fault, so the client changed the history on its way. The call is still the place to look. */
  private callNamedBy(refusal: Refusal): Related[] {
    const call = this.context.trace.calls.findLast(({ id, callId }) => id < refusal.at && names(refusal, callId));
    return call ? [{ ref: tokenOf(call), event: call, message: 'The call that it names' }] : [];
  }

  /** For the rules that find their faults without a refusal. */
  private matchRefusals(others: readonly Found[]): void {
    const { trace, keep } = this.context;
    const pairing = new Set(DEMANDS.filter(({ isPairing }) => isPairing).map(({ rule }) => rule));
    for (const refusal of others.length > 0 ? this.refusals : []) {
      const demands = [...refusal.demands.keys()];
      const isWorded = ({ rule }: Found): boolean => demands.some((demand) => demand.rule === rule);
      const isKin = ({ rule }: Found): boolean => pairing.has(rule) && demands.some(({ isPairing }) => isPairing);
      const { thread, abandoned } = refusal.failure.event as TraceEvent;
      const candidates = others.filter((other) => isWorded(other) || isKin(other));
      if (candidates.length === 0) continue;
      const from = requestBefore(trace, refusal.at)?.opensAt ?? activeContext(thread, refusal.at)[0]?.id ?? 0;
      const earlier = candidates.filter(({ report }) => {
        const event = report.event ?? trace.events[keep(EventLocator).idAt(report.ref)];
        return (
          event?.thread === thread && event.id >= from && event.id <= refusal.at && (abandoned || !event.abandoned)
        );
      });
      const named = earlier.filter(({ report }) => idsOf(report).some((id) => names(refusal, id)));
      for (const cause of named.length > 0 || refusal.namesAnId ? named : earlier.filter(isWorded))
        cause.refusals.push(refusal);
    }
  }
}

/** A call that lacks its result because that has a changed id is reported on the result. */
function isEcho({ rule, report }: Found, other: Found): boolean {
  const isOfPair = rule === 'unanswered-call' && other.refusals.length > 0;
  return isOfPair && other.report.related?.some(({ event }) => event === report.event) === true;
}
