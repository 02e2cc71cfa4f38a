import type { TraceEvent } from '../model/events';
import type { Related } from '../model/facts';
import type { Remedy } from '../model/remedy';
import type { Severity, Verdict } from '../model/values';
import type { Ref } from '../source/node';

export interface Finding {
  rule: string;
  severity: Severity;
  message: string;
  /** The shortest token that shows the fault. */
  ref: Ref;
  /** Without one, the views find the event from `ref`. */
  event?: TraceEvent;
  related?: Related[];
  /** Only where the trace itself tells what would mend it. */
  remedy?: Remedy;
}

/** How a declared invariant or a built-in rule came out. */
export interface Judgement {
  source: 'declared' | 'rule';
  name: string;
  label: string;
  verdict: Verdict;
  /** Its `files` leave this trace out. */
  isExcluded?: boolean;
  reason: string;
  declaration: Ref | null;
  findings: Finding[];
}

export interface CheckResult {
  /** By file, then in file order. */
  findings: Finding[];
  /** The declared invariants in their order, then the rules. */
  judgements: Judgement[];
}
