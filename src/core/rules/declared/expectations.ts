// Judges what a test's script expects by a recorded run of any format.
import { basename } from 'node:path';
import { oneLine, quote } from '../../display/text';
import { formatCount, plural } from '../../display/units';
import type { TraceEvent } from '../../model/events';
import type { Related } from '../../model/facts';
import type { Claim, Expectation, Script } from '../../model/script';
import type { Trace } from '../../model/trace';
import type { Verdict } from '../../model/values';
import { type Ref, refAt } from '../../source/node';
import type { Declared, Report } from '../rule';
import { nameOf, tokenOf } from '../support/calls';
import { lossesOf } from '../causes/causes';
import { callsTouching, isAtOrUnder, normalPath } from './script-guards';

type Ruling =
  | { verdict: Exclude<Verdict, 'violated'>; reason: string }
  | { verdict: 'violated'; reason: string; evidence: Related };

function undecided(reason: string): Ruling {
  return { verdict: 'not-evaluated', reason };
}

function ruleOnRequests(limit: number, run: Trace, source: string): Ruling {
  const stated = run.finalState?.requests;
  const rounds = run.rounds.filter(({ thread }) => thread === run.main);
  const count = stated?.count ?? rounds.length;
  const reason = `${source} records ${plural(count, 'model request')}, and the limit is ${formatCount(limit)}.`;
  const ref = stated?.ref ?? rounds[limit]?.ref;
  if (ref && count > limit) {
    const message = stated ? 'The recorded count' : 'The first request beyond the limit';
    return { verdict: 'violated', reason, evidence: { ref, message } };
  }
  if (stated) return { verdict: 'held', reason };
  if (run.finalState || count === 0) return undecided(`${source} does not record how many model requests were made.`);
  if (run.main.status === 'running') return undecided(`${source} is still running, and could yet pass the limit.`);
  if (lossesOf(run).length > 0) return undecided(`${source} is damaged, so requests may be missing from it.`);
  return { verdict: 'held', reason };
}

function ruleOnFile({ path, exists }: Claim & { kind: 'file' }, run: Trace, source: string): Ruling {
  const workspace = run.finalState?.workspace;
  if (!workspace) return undecided(`${source} does not record which files exist after the run.`);
  const normal = normalPath(path);
  const found = [...workspace.files].find(([file]) => isAtOrUnder(file, normal))?.[1];
  const reason = `${source} ${found ? 'lists' : 'does not list'} ${quote(path)} in the workspace after the run.`;
  if (Boolean(found) === exists) return { verdict: 'held', reason };
  const message = found ? 'The file after the run' : 'The files after the run';
  return { verdict: 'violated', reason, evidence: { ref: found ?? workspace.ref, message } };
}

export function ruleOn({ recording }: Trace, claim: Claim | null): Ruling {
  if (!claim) return undecided('Its declaration is invalid.');
  if (!recording) return undecided("A case is a test's input, so only a recorded run can show whether this holds.");
  const source = oneLine(basename(recording.path), 80);
  if ('failure' in recording) return undecided(`${source} can't be read as a run: ${recording.failure}`);
  const { run } = recording;
  if (run.traits.scripted) return undecided(`${source} is a test's input too, not a recorded run.`);
  return claim.kind === 'requests' ? ruleOnRequests(claim.limit, run, source) : ruleOnFile(claim, run, source);
}

function labelOf({ name, claim }: Expectation): string {
  if (!claim) return name;
  if (claim.kind === 'requests') return `At most ${plural(claim.limit, 'model request')}`;
  return `${oneLine(claim.path, 80)} ${claim.exists ? 'exists' : 'does not exist'} after the run`;
}

function offenderOf(trace: Trace, script: Script, claim: Claim): { event: TraceEvent; ref: Ref; says: string } | null {
  if (claim.kind === 'requests') {
    const event = script.requests[claim.limit];
    return event
      ? { event, ref: refAt(event.ref, 'type'), says: 'This response should never have been requested.' }
      : null;
  }
  const [event] = callsTouching(trace, claim.path);
  return event ? { event, ref: tokenOf(event), says: `${nameOf(event)} names that path.` } : null;
}

function judge(trace: Trace, script: Script, expectation: Expectation): Declared {
  const { name, claim, ref: declaration } = expectation;
  const ruling = ruleOn(trace, claim);
  const { verdict, reason } = ruling;
  const reports: Report[] = [];
  if (claim && ruling.verdict === 'violated') {
    const offender = offenderOf(trace, script, claim);
    reports.push({
      message: `${name} is violated: ${reason}${offender ? ` ${offender.says}` : ''}`,
      ref: offender?.ref ?? declaration,
      event: offender?.event,
      related: [
        ...(offender ? [{ ref: declaration, message: 'The invariant is declared here' }] : []),
        ruling.evidence,
      ],
    });
  }
  return { name, label: labelOf(expectation), verdict, reason, declaration, reports };
}

/** In the order of their declarations; none for a trace that is no script. */
export function judgeExpectations(trace: Trace): Declared[] {
  const { script } = trace;
  return script?.expectations.map((expectation) => judge(trace, script, expectation)) ?? [];
}
