import { oneLine } from '../../display/text';
import type { Trace } from '../../model/trace';
import type { Declared, RuleContext } from '../rule';
import { RunawayPattern } from '../support/guard';
import { budgetJudge, budgetLabel } from './budgets';
import type { CheckConfig, Claim, Declaration, Mistake, Pattern } from './declarations';
import { eventuallyJudge, neverJudge, orderJudge } from './orders';
import { type Outcome, undecided } from './outcome';

type Judge = (context: RuleContext) => Outcome;

function judgeOf(claim: Claim): Judge {
  switch (claim.kind) {
    case 'budget':
      return budgetJudge(claim.budget, claim.limit);
    case 'never':
      return neverJudge(claim.calls);
    case 'eventually':
      return eventuallyJudge(claim.calls);
    case 'mistaken':
      return () => undecided('Its declaration has a mistake.');
    default:
      return orderJudge(claim);
  }
}

function labelOf({ name, claim }: Declaration): string {
  switch (claim.kind) {
    case 'budget':
      return budgetLabel(claim.budget, claim.limit);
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

  constructor(trace: Trace, config: CheckConfig | null) {
    for (const declaration of config?.invariants ?? []) {
      const exclusion = declaration.excludes(trace.files[0]?.path ?? '');
      this.judges.set(declaration, exclusion === null ? judgeOf(declaration.claim) : () => undecided(exclusion));
    }
  }

  judge(context: RuleContext): Declared[] {
    return [...this.judges].map(([declaration, judge]) => {
      const { name, ref, message } = declaration;
      const { verdict, reason, reports } = this.outcomeOf(declaration, judge, context);
      const opening = message === null ? '' : `${message.replace(/[.!:]$/, '')}: `;
      return {
        name,
        label: message ?? labelOf(declaration),
        declaration: ref,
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

  private outcomeOf(declaration: Declaration, judge: Judge, context: RuleContext): Outcome {
    try {
      return judge(context);
    } catch (error) {
      if (!(error instanceof RunawayPattern)) throw error;
      const pattern = patternsOf(declaration.claim).find((candidate) => candidate?.regex === error.pattern);
      this.runaways.push({ ref: pattern?.ref ?? declaration.ref, message: error.message });
      const outcome = undecided(error.message);
      this.judges.set(declaration, () => outcome);
      return outcome;
    }
  }
}
