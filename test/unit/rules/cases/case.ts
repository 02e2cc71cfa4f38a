import type { Severity } from '../../../../src/core/model/values';
import type { CheckOptions } from '../../../support/runs';

export interface QuietCase extends CheckOptions {
  trace: string | object;
}

/** The trace gives this one finding, and no other. */
export interface FiringCase extends QuietCase {
  /** The source text that the finding underlines. */
  on: string;
  /** Where it is not the rule's own. */
  severity?: Severity;
  says?: string;
}

/** By the id of the rule; each case is named by its key. */
export type Cases = Record<string, { fires: Record<string, FiringCase>; quiet: Record<string, QuietCase> }>;
