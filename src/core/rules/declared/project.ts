import { oneLine } from '../../display/text';
import type { Trace } from '../../model/trace';
import { runAtOnce } from '../../slices';
import { causeOf } from '../../source/refusal';
import type { Declared, RuleContext } from '../rule';
import { RunawayPattern } from '../../analysis/search/pattern-guard';
import { budgetJudge, budgetLabel } from './budgets';
import type { CheckConfig, Claim, Declaration, Mistake, Pattern } from './declarations';
import { finalStatusLabel, judgeFinalStatus } from './final-status';
import { eventuallyJudge, neverJudge, orderJudge } from './orders';
import { type Judge, undecided } from './outcome';

function abstention(reason: string): Judge {
  return { searches: [], decide: () => undecided(reason) };
}

function judgeOf(claim: Claim): Judge {
  switch (claim.kind) {
    case 'budget':
      return { searches: [], decide: budgetJudge(claim) };
    case 'final_status':
      return { searches: [], decide: (context) => judgeFinalStatus(context, claim.allowed) };
    case 'never':
      return neverJudge(claim.calls);
    case 'eventually':
      return eventuallyJudge(claim.calls);
    case 'mistaken':
      return abstention('Its declaration has a mistake.');
    default:
      return orderJudge(claim);
  }
}

function labelOf({ name, claim }: Declaration): string {
  switch (claim.kind) {
    case 'budget':
      return budgetLabel(claim);
    case 'final_status':
      return finalStatusLabel(claim.allowed);
    case 'never':
      return `Never ${claim.calls.label}`;
    case 'eventually':
      return `Eventually ${claim.calls.label}`;
    case 'mistaken':
      return name;
    default: {
      const same = claim.same.length > 0 ? ` with the same ${oneLine(claim.same.join(', '))}` : '';
      return `Each ${claim.calls.label} is ${claim.kind.replace('_', ' ')} ${claim.partner.label}${same}`;
    }
  }
}

function patternsOf(claim: Claim): (Pattern | null)[] {
  const calls = 'partner' in claim ? [claim.calls, claim.partner] : 'calls' in claim ? [claim.calls] : [];
  return calls.flatMap(({ tool, input, output }) => [tool, input, output]);
}

/** The invariants of the project's config, each with its place in the trace. */
export class ProjectInvariants {
  /** Patterns that had to be stopped. */
  readonly runaways: Mistake[] = [];
  private readonly judges = new Map<Declaration, Judge>();
  private readonly excluded = new Set<Declaration>();

  constructor(
    private readonly trace: Trace,
    config: CheckConfig | null,
  ) {
    for (const declaration of config?.invariants ?? []) {
      const exclusion = declaration.excludes(trace.files[0]?.path ?? '');
      if (exclusion !== null) this.excluded.add(declaration);
      this.judges.set(declaration, exclusion === null ? judgeOf(declaration.claim) : abstention(exclusion));
    }
  }

  /** Yields wherever it may pause. */
  *catchUp(): Iterable<void> {
    for (const [declaration, { searches }] of this.judges) {
      try {
        for (const search of searches) yield* search.catchUp(this.trace);
      } catch (error) {
        // A search that stopped half way has passed over calls, so it can't be trusted again.
        this.judges.set(declaration, abstention(causeOf(error)));
        if (!(error instanceof RunawayPattern)) continue;
        const pattern = patternsOf(declaration.claim).find((candidate) => candidate?.regex === error.pattern);
        this.runaways.push({ ref: pattern?.ref ?? declaration.ref, message: error.message });
      }
    }
  }

  judge(context: RuleContext): Declared[] {
    runAtOnce(this.catchUp());
    return [...this.judges].map(([declaration, judge]) => {
      const { name, ref, message } = declaration;
      const { verdict, reason, reports } = judge.decide(context);
      const opening = message === null ? '' : `${message.replace(/[.!:]$/, '')}: `;
      return {
        name,
        label: message ?? labelOf(declaration),
        declaration: ref,
        isExcluded: this.excluded.has(declaration),
        verdict,
        reason,
        reports: reports.map((report) => ({
          ...report,
          message: opening + report.message,
          related: [{ ref, message: 'The invariant is declared here' }],
        })),
      };
    });
  }
}
