import { oneLine } from '../display/text';
import { plural } from '../display/units';
import type { Trace } from '../model/trace';
import type { Ref } from '../source/node';
import { causeOf } from '../source/refusal';
import type { CheckConfig } from './declared/declarations';
import { Verdicts } from './demands/verdicts';
import type { CheckResult, Finding, Judgement } from './finding';
import { RULES } from './index';
import type { Declared, Report, Rule, RuleContext, RunState } from './rule';
import { Causes } from './causes/causes';
import { maskerOf, maskKeys } from '../secrets/masking';

export interface CheckerOptions {
  config?: CheckConfig | null;
  rules?: readonly Rule[];
}

const GUESSED = 'The format was inferred, so a fault could be a misreading. Create a mapping to have it judged.';
const PARTLY_READ = 'No fault was found, but part of the conversation was not understood.';
const TURNED_OFF = 'The config turns it off.';

/** Judges one trace. Run it again as the trace grows: it goes over what is new, and over the faults. */
export class Checker {
  private readonly kept = new Map<unknown, unknown>();
  private readonly offsets = new WeakMap<Ref, number>();
  private mask = maskKeys;

  constructor(
    private readonly trace: Trace,
    private readonly options: CheckerOptions = {},
  ) {}

  get config(): CheckConfig | null {
    return this.options.config ?? null;
  }

  /** Does the long part of the next `run` in slices, for a caller that must stay responsive. */
  *prepare(): Iterable<void> {
    const context = this.contextOf({ growing: false });
    for (const rule of this.rules) {
      try {
        if (rule.prepare && !this.isOff(rule)) yield* rule.prepare(context);
      } catch {
        // The rule meets the same error in `run`, which reports it.
      }
    }
  }

  run(state: RunState): CheckResult {
    const context = this.contextOf(state);
    const reports = new Map<string, Report[]>();
    const invariants = new Map<Rule, Declared[]>();
    const failures = new Map<Rule, Judgement>();
    const verdicts = new Verdicts(context);
    for (const rule of this.rules) {
      try {
        const own = rule.declared?.(context) ?? [];
        if (own.length > 0) invariants.set(rule, own);
        else if (!this.isOff(rule))
          reports.set(rule.id, [...(rule.check?.(context) ?? []), ...verdicts.breachesOf(rule.id)]);
      } catch (error) {
        failures.set(rule, this.failure(rule, error));
      }
    }

    // No report becomes a finding before this, as any message could quote a secret that a rule has found.
    this.mask = maskerOf([...reports.values()].flat().flatMap(({ secret }) => secret ?? []));
    const causes = new Causes(context, reports);
    verdicts.link(reports, (id, report) => this.rules.some((rule) => rule.id === id && !causes.of(rule, report)));
    const declared: Judgement[] = [];
    const judgements = this.rules.flatMap((rule) => {
      try {
        const own = invariants.get(rule)?.map((invariant) => this.judgeDeclared(rule, invariant));
        if (!own) return failures.get(rule) ?? this.judge(rule, reports.get(rule.id), causes, context);
        for (const judgement of own) declared.push(judgement);
        return [];
      } catch (error) {
        return this.failure(rule, error);
      }
    });
    const all = [...declared, ...judgements];
    return { findings: this.inFileOrder(all.flatMap((judgement) => judgement.findings)), judgements: all };
  }

  private get rules(): readonly Rule[] {
    return this.options.rules ?? RULES;
  }

  private isOff(rule: Rule): boolean {
    return this.options.config?.severities.get(rule.id) === 'off';
  }

  private contextOf(state: RunState): RuleContext {
    const { trace, config, kept } = this;
    const keep = <T>(Kind: new (trace: Trace, config: CheckConfig | null) => T): T => {
      if (!kept.has(Kind)) kept.set(Kind, new Kind(trace, config));
      return kept.get(Kind) as T;
    };
    return { ...state, trace, config, keep };
  }

  private judgeDeclared(rule: Rule, { reports, ...invariant }: Declared): Judgement {
    const judgement = { ...invariant, source: 'declared' as const };
    if (this.isOff(rule)) return { ...judgement, verdict: 'not-evaluated', reason: TURNED_OFF, findings: [] };
    const findings = this.inFileOrder(reports.map((report) => this.findingOf(rule, report)));
    return { ...judgement, reason: maskKeys(invariant.reason), findings };
  }

  private judge(rule: Rule, reports: Report[] | undefined, causes: Causes, context: RuleContext): Judgement {
    if (!reports) return judgementOf(rule, 'not-evaluated', TURNED_OFF);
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
    if (context.trace.reading === 'inferred' && !rule.survivesGuess) return judgementOf(rule, 'not-evaluated', GUESSED);
    if (echoed) {
      const cause =
        echoed === 'loss' || echoed === 'unread' ? 'a record that could not be read' : `the ${echoed} finding`;
      return judgementOf(rule, 'not-evaluated', `What it found follows from ${cause}.`);
    }
    const mayHaveMissed = context.trace.reading === 'partial' && rule.yieldsTo?.includes('loss');
    const obstacle = rule.cannotJudge(context) ?? (mayHaveMissed ? PARTLY_READ : null);
    return obstacle ? judgementOf(rule, 'not-evaluated', obstacle) : judgementOf(rule, 'held', 'No fault was found.');
  }

  private isScripted(rule: Rule): boolean {
    return Boolean(rule.isScriptable && this.trace.traits.scripted);
  }

  private findingOf(rule: Rule, { message, ref, event, related, severity, remedy }: Report): Finding {
    const chosen = this.options.config?.severities.get(rule.id);
    const ranked = chosen && chosen !== 'off' ? chosen : (severity ?? rule.severity);
    return {
      rule: rule.id,
      severity: this.isScripted(rule) ? 'info' : ranked,
      message: this.mask(message),
      ref,
      event,
      related: related?.map((other) => ({ ...other, message: this.mask(other.message) })),
      remedy,
    };
  }

  private failure(rule: Rule, error: unknown): Judgement {
    const message = `The rule failed, so it says nothing about this trace: ${maskKeys(oneLine(causeOf(error)))}.`;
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
