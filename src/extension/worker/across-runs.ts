// The worker's jobs on more than one run: finding traces, tabulating them, and comparing two.
import {
  type Both,
  Catalog,
  type ComparedRun,
  type Comparison,
  differingTexts,
  locationOf,
  OpenComparison,
  pairDiff,
  type Scope,
  type Side,
} from '../../core';
import type { ComparedField } from '../../protocol/comparison';
import { runsJobs } from './runs/jobs';

// eslint-disable-next-line @typescript-eslint/explicit-module-boundary-types -- the protocol derives from this type
export function acrossRunsJobs() {
  const catalog = new Catalog();
  let runs: OpenComparison | undefined;

  function opened(): OpenComparison {
    if (!runs) throw new Error('No runs are being compared.');
    return runs;
  }

  return {
    surveyTraces: (scope: Scope) => catalog.survey(scope),
    listTraces: (page: Parameters<Catalog['page']>[0]) => catalog.page(page),
    latestTraces: (wanted: Parameters<Catalog['latest']>[0]) => catalog.latest(wanted),

    ...runsJobs(catalog),

    compare: async (both: Both<ComparedRun>) => (await (runs = new OpenComparison(both)).load()).overview,
    comparedRows: (page: Parameters<Comparison['page']>[0]) => opened().comparison.page(page),
    comparedPair: (row: number) => opened().read((comparison) => pairDiff(comparison.callsAt(row))),
    comparedTexts: ({ row, part, label }: ComparedField) =>
      opened().read((comparison) =>
        differingTexts(comparison.callsAt(row)).find((field) => field.part === part && field.label === label),
      ),
    comparedCall: ({ row, side }: { row: number; side: Side }) =>
      opened().read((comparison) => {
        const call = comparison.callsAt(row)[side];
        return call && { id: call.id, location: locationOf(call.ref) };
      }),
  };
}
