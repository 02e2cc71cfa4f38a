import { oneLine } from '../display/text';
import { plural } from '../display/units';
import type { Trace } from '../model/trace';
import type { Severity } from '../model/values';
import type { Ref } from '../source/node';
import { causeOf } from '../source/refusal';
import type { CheckResult, Finding, Judgement } from './finding';
import { RULES } from './index';
import type { Report, Rule, RuleContext, RunState } from './rule';
import { Causes } from './support/causes';
import { judgeExpectations } from './support/expectations';

/** What a project's config means to the checker. */
export interface CheckConfig {
  readonly severities: ReadonlyMap<string, Severity | 'off'>;
}

export interface CheckerOptions {
  config?: CheckConfig | null;
  rules?: readonly Rule[];
}

/** Judges one trace. Run it again as the trace grows: it goes over what is new, and over the faults. */
export class Checker {
  private readonly kept = new Map<unknown, unknown>();
  private readonly offsets = new WeakMap<Ref, number>();

  constructor(
    private readonly trace: Trace,
    private readonly options: CheckerOptions = {},
  ) {}

  run(state: RunState): CheckResult {
    const context: RuleContext = { ...state, trace: this.trace, keep: (Kind) => this.keep(Kind) };
    const { rules = RULES, config } = this.options;
    const reports = new Map<string, Report[]>();
    const failures = new Map<Rule, Judgement>();
    for (const rule of rules) {
      try {
        if (config?.severities.get(rule.id) !== 'off') reports.set(rule.id, [...rule.check(context)]);
      } catch (error) {
        failures.set(rule, this.failure(rule, error));
      }
    }

    const causes = new Causes(context, reports);
    const judgements = rules.map((rule) => {
      try {
        return failures.get(rule) ?? this.judge(rule, reports.get(rule.id), causes, context);
      } catch (error) {
        return this.failure(rule, error);
      }
    });
    judgements.unshift(...judgeExpectations(this.trace));
    return { findings: this.inFileOrder(judgements.flatMap(({ findings }) => findings)), judgements };
  }

  private keep<T>(Kind: new (trace: Trace) => T): T {
    if (!this.kept.has(Kind)) this.kept.set(Kind, new Kind(this.trace));
    return this.kept.get(Kind) as T;
  }

  private judge(rule: Rule, reports: Report[] | undefined, causes: Causes, context: RuleContext): Judgement {
    if (!reports) return judgementOf(rule, 'not-evaluated', 'The config turns it off.');
    const findings: Finding[] = [];
    let echoed: string | null = null;
    for (const report of reports) {
      const cause = causes.of(rule, report);
      if (cause) echoed = cause;
      else findings.push(this.findingOf(rule, report));
    }

    if (findings.length > 0) {
      const count = plural(findings.length, 'finding');
      return this.isScripted(rule)
        ? judgementOf(rule, 'not-evaluated', `${count} in a script, which holds its faults on purpose.`, findings)
        : judgementOf(rule, 'violated', `${count}.`, this.inFileOrder(findings));
    }
    if (echoed) {
      const cause = echoed === 'loss' ? 'a record that could not be read' : `the ${echoed} finding`;
      return judgementOf(rule, 'not-evaluated', `What it found follows from ${cause}.`);
    }
    const obstacle = context.loading ? 'The trace is still being read.' : rule.cannotJudge(context);
    return obstacle ? judgementOf(rule, 'not-evaluated', obstacle) : judgementOf(rule, 'held', 'No fault was found.');
  }

  private isScripted(rule: Rule): boolean {
    return Boolean(rule.isScriptable && this.trace.traits.scripted);
  }

  private findingOf(rule: Rule, { message, ref, event, related, severity }: Report): Finding {
    const chosen = this.options.config?.severities.get(rule.id);
    const ranked = chosen && chosen !== 'off' ? chosen : (severity ?? rule.severity);
    return { rule: rule.id, severity: this.isScripted(rule) ? 'info' : ranked, message, ref, event, related };
  }

  private failure(rule: Rule, error: unknown): Judgement {
    const message = `The rule failed, so it says nothing about this trace: ${oneLine(causeOf(error))}.`;
    const ref = this.trace.files[0]?.refTo(0, 1);
    const findings: Finding[] = ref ? [{ rule: rule.id, severity: 'warning', message, ref }] : [];
    return judgementOf(rule, 'not-evaluated', message, findings);
  }

  private inFileOrder(findings: Finding[]): Finding[] {
    if (findings.length < 2) return findings;
    const ranks = new Map(this.trace.files.map((file, index) => [file, index]));
    const rankOf = ({ file }: Ref): number => ranks.get(file) ?? ranks.size;
    const overlap = (a: Ref, b: Ref): boolean => a.file === b.file && a.start < b.end && b.start < a.end;
    return findings.sort(
      ({ ref: a }, { ref: b }) =>
        rankOf(a) - rankOf(b) || (overlap(a, b) ? this.offsetOf(a) - this.offsetOf(b) : a.start - b.start),
    );
  }

  /** An exact offset costs a scan of its record, so only findings that share one are asked for it. */
  private offsetOf(ref: Ref): number {
    const offset = this.offsets.get(ref) ?? ref.file.spanOf(ref).start;
    this.offsets.set(ref, offset);
    return offset;
  }
}

function judgementOf(rule: Rule, verdict: Judgement['verdict'], reason: string, findings: Finding[] = []): Judgement {
  return { source: 'rule', name: rule.id, label: rule.label, verdict, reason, declaration: null, findings };
}
