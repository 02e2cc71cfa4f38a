// Whose context a query is about, and what is kept of it until the trace changes.
import * as z from 'zod';
import { type Ledger, type Prompt, sizesAreKnown } from '../../analysis/context/ledger';
import { type ContextProfile, profileOf } from '../../analysis/context/profile';
import { mixesRuns } from '../../analysis/request';
import { plural } from '../../display/units';
import type { Thread } from '../../model/events';
import { runTotals } from '../../model/tally';
import { runAtOnce, runInSlices } from '../../slices';
import type { Inspection } from '../inspection';
import { count } from '../params';

/** Without `agent`, or if that one has no profile, the first that has. */
export const subjectParams = z.object({ agent: count.optional() });
export const measureParam = z.enum(['tokens', 'cost']);
export type Measure = z.infer<typeof measureParam>;

export interface Subject {
  number: number;
  thread: Thread;
  prompts: Prompt[];
}

export function ledgersIn(inspection: Inspection): Map<Thread, Ledger> {
  return runAtOnce(inspection.ledgers());
}

export function subjectsIn(inspection: Inspection): Subject[] {
  return [...(sizesAreKnown(inspection.trace) ? ledgersIn(inspection) : [])]
    .map(([thread, { prompts }], number) => ({ number, thread, prompts }))
    .filter(({ prompts }) => prompts.length > 0);
}

export function subjectOf(inspection: Inspection, agent: number | undefined): Subject | undefined {
  const subjects = subjectsIn(inspection);
  return subjects.find(({ number }) => number === agent) ?? subjects[0];
}

/** Why no agent has a profile. */
export function whyUnavailable({ trace }: Inspection): string {
  if (mixesRuns(trace))
    return `This file holds ${plural(trace.runs.size, 'run')}, each with a context of its own. Pick one to profile it.`;
  if (!runTotals(trace).usage.inputTokens)
    return 'This trace records no input tokens, so its context cannot be measured.';
  if (!sizesAreKnown(trace))
    return 'This trace does not say whether cached tokens are part of the input, so the size of its prompts is unknown.';
  return 'This trace records its input tokens only in total, not for each request, so its context cannot be measured.';
}

const profiles = new WeakMap<readonly Prompt[], Promise<ContextProfile>>();

/** A page asks for its parts at once, and they share one reading, which no single one of them may cancel. */
export function profileFor({ pricing }: Inspection, { prompts }: Subject): Promise<ContextProfile> {
  const profile = profiles.get(prompts) ?? runInSlices(profileOf(prompts, pricing));
  profiles.set(prompts, profile);
  return profile;
}
