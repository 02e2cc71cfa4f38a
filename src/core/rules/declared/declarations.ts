// What a project's config means to the checker.
import type { CallStatus, Severity, TraceStatus } from '../../model/values';
import type { Ref } from '../../source/node';

export const BUDGETS = [
  'max_model_requests',
  'max_tool_calls',
  'max_output_tokens',
  'max_failed_calls',
  'max_context_tokens',
  'max_cost_usd',
  'max_duration_ms',
  'max_tool_duration_ms',
] as const;
export type BudgetName = (typeof BUDGETS)[number];

export interface Budget {
  budget: BudgetName;
  limit: number;
  /** For the cost: what the trace doesn't record is estimated. */
  estimate: boolean;
}

export interface Pattern {
  regex: RegExp;
  ref: Ref;
}

export interface CallPattern {
  /** Matches the whole name. */
  tool: Pattern | null;
  input: Pattern | null;
  output: Pattern | null;
  status: CallStatus | null;
  /** In words: `Bash with input /npm test/`. */
  label: string;
}

export type Claim =
  | ({ kind: 'budget' } & Budget)
  | { kind: 'final_status'; allowed: readonly TraceStatus[] }
  | { kind: 'never' | 'eventually'; calls: CallPattern }
  | { kind: 'preceded_by' | 'followed_by'; calls: CallPattern; partner: CallPattern; same: readonly string[] }
  | { kind: 'mistaken' };

export interface Declaration {
  name: string;
  ref: Ref;
  claim: Claim;
  /** The user's own words for it. */
  message: string | null;
  /** Why it is not meant for the trace at this path, or null if it is. */
  excludes: (tracePath: string) => string | null;
}

export interface Mistake {
  ref: Ref;
  message: string;
}

export interface CheckConfig {
  readonly severities: ReadonlyMap<string, Severity | 'off'>;
  readonly invariants: readonly Declaration[];
  /** Placed in the config's own file. */
  readonly mistakes: readonly Mistake[];
  /** The patterns to redact, or the mistake that may have cost one of them. */
  readonly redact?: readonly string[] | Mistake;
}
