// The rounds, calls and findings of the runs that folding has kept. Their files are read a second time for these.
import type { Call, Round } from '../../model/events';
import { eachRun } from '../../session/each-run';
import { causeOf } from '../../source/refusal';
import type { Inspection } from '../../views/inspection';
import { stepsOf } from '../folding/history';
import type { Job } from '../pool';
import type { RunSettings } from '../read-runs';
import { type Cell, cellsOf } from './columns';
import { CALL_COLUMNS, FINDING_COLUMNS, ROUND_COLUMNS, type TableName } from './schema';

export interface WantedRun {
  key: string;
  traceId: string | null;
  /** The steps that another run has. */
  repeated: ReadonlySet<number> | undefined;
}

export type Details = { key: string } & Record<Exclude<TableName, 'runs'>, Cell[][]>;

function detailsOf({ trace, pricing, check }: Inspection, { key, repeated }: WantedRun): Details {
  const steps = stepsOf(trace).filter((_, index) => !repeated?.has(index));
  const rounds = steps.flatMap(({ lead }) => (lead.kind === 'round' ? lead : []));
  const roundNumbers = new Map(rounds.map((round, index) => [round, index + 1]));
  const numbered = <T extends Round | Call>(item: T, index: number) => ({
    item,
    position: index + 1,
    trace,
    pricing,
    roundNumbers,
  });
  return {
    key,
    rounds: rounds.map((round, index) => cellsOf(ROUND_COLUMNS, numbered(round, index))),
    calls: steps.flatMap(({ calls }) => calls).map((call, index) => cellsOf(CALL_COLUMNS, numbered(call, index))),
    findings: check.findings.map((finding) => cellsOf(FINDING_COLUMNS, finding)),
  };
}

export const DETAILS_JOB: Job<{ path: string; runs: WantedRun[] }, RunSettings, Details[] | { reason: string }> = {
  name: 'details',
  async run({ path, runs }, settings, signal) {
    const wanted = new Map(runs.map((run) => [run.traceId, run]));
    const details: Details[] = [];
    try {
      for await (const inspection of eachRun({ path }, { ...settings, signal })) {
        const run = wanted.get(inspection.trace.traceId);
        if (run) details.push(detailsOf(inspection, run));
      }
    } catch (error) {
      return { reason: causeOf(error) };
    }
    return details;
  },
};
