import type { Trace } from '../model/trace';
import type { Severity } from '../model/values';
import type { CheckConfig } from './declared/declarations';
import type { Finding, Judgement } from './finding';
import type { Reach } from './causes/reach';

export interface RunState {
  /** More may be written, so what is unfinished at the end is no fault. */
  growing: boolean;
}

export interface RuleContext extends RunState {
  readonly trace: Trace;
  readonly config: CheckConfig | null;
  /** The checker's one instance of a class, for a cursor that goes on where the last run stopped. */
  readonly keep: <T>(Kind: new (trace: Trace, config: CheckConfig | null) => T) => T;
}

export interface Report extends Omit<Finding, 'rule' | 'severity'> {
  /** Only where the circumstances rank it otherwise than its rule. */
  severity?: Severity;
  /** The events among which its cause lies. By default, those of its round. */
  reach?: Reach;
  /** An id that it misses: a lost record that holds this text explains it from any distance. */
  missingId?: string;
  /** The rule whose finding tells of this too, so that it is no finding of its own. */
  explainedBy?: string;
  /** The identity of a secret that it reports, which no message may quote a piece of. */
  secret?: string;
}

/** How one declared invariant came out. Its reports become findings of the rule that judged it. */
export interface Declared extends Omit<Judgement, 'source' | 'findings'> {
  reports: Report[];
}

export interface RuleHelp {
  meaning: string;
  cause: string;
  /** Holds for every format, so it never speaks of a repair. */
  fix: string;
  /** Follows `fix` where a repair can mend the rule's findings. */
  repair?: string;
}

export interface Rule {
  /** Also the name of its file. */
  readonly id: string;
  readonly severity: Severity;
  /** What holds when the rule finds nothing. */
  readonly label: string;
  readonly help: RuleHelp;
  /** What explains a finding of this rule when it lies within its reach: `loss` of a record, one that is `unread`, or another rule's finding. */
  readonly yieldsTo?: readonly string[];
  /** It judges the bytes, so it also speaks where no record could be read. */
  readonly seesDamage?: boolean;
  /** What it finds is true even if the format was inferred wrongly. */
  readonly survivesGuess?: boolean;
  /** A test's script holds such faults on purpose. */
  readonly isScriptable?: boolean;
  /** Why this trace gives the rule nothing to judge, as a sentence; null if it does. */
  cannotJudge(context: RuleContext): string | null;
  /** A rule that has none is judged by the table of providers' demands alone. */
  check?(context: RuleContext): Iterable<Report>;
  /** For the rule that judges declared invariants, each of which gets a verdict of its own. */
  declared?(context: RuleContext): Declared[];
  /** Long work that `check` would otherwise do in one go. It yields wherever it may pause. */
  prepare?(context: RuleContext): Iterable<void>;
}
