import { oneLine } from '../../display/text';
import { Builder } from '../../model/builder';
import { readableOf } from '../../model/content';
import type { Run } from '../../model/run';
import type { Trace } from '../../model/trace';
import { runAtOnce } from '../../slices';
import { documentOf } from '../../source/document';
import { isObject, type Node, valueAt } from '../../source/node';
import { builderOfRun } from '../containers/runs';
import type { Format } from '../format';
import { firstOf, wholeRecord } from '../shared/nodes';
import { findTrajectory } from './sub-agents';
import { readTrajectory } from './trajectory';
import { isV2Row, RowReader } from './v2';

const SOURCES = new Set<unknown>(['system', 'user', 'agent']);

function isStep(step: unknown): boolean {
  return isObject(step) && SOURCES.has(step.source) && 'step_id' in step && ('message' in step || 'tool_calls' in step);
}

/** Other producers get the version's spelling wrong, so the steps alone may tell. */
function isTrajectory(record: unknown): boolean {
  if (!isObject(record)) return false;
  const { schema_version: version, steps } = record;
  const isLabelled = typeof version === 'string' && version.startsWith('ATIF-');
  return isLabelled ? 'steps' in record || isObject(record.agent) : Array.isArray(steps) && steps.some(isStep);
}

/** Trajectories may share a session, or have no id at all. Their position then tells them apart. */
function runOf(trajectory: Node, position: number, { runs }: Trace): Run {
  const own = firstOf(trajectory, 'trajectory_id', 'session_id')?.string;
  const steps = trajectory.at('steps').items();
  const prompt = steps.find((step) => step.at('source').value === 'user')?.at('message');
  return {
    id: own && !runs.has(own) ? own : `#${position}`,
    label: oneLine(readableOf(prompt?.value).text, 120) || `Trajectory ${position}`,
  };
}

/** The Agent Trajectory Interchange Format. In v1, a file or each of its records is one trajectory. */
export const atif: Format = {
  id: 'atif',
  label: 'ATIF trajectory',
  traits: { cacheAccounting: 'included', epochClock: true },
  recognise: ({ records }) => records.some((record) => isTrajectory(record) || isV2Row(record)),
  linkFinder: () => findTrajectory,
  *readDocument(document, { builder, head, path }) {
    if (isV2Row(head.root)) new RowReader(builder).record(wholeRecord(document));
    else yield* readTrajectory(builder, document, path);
  },
  readRecords({ builder: main, head, path, isLinked }) {
    if (head.records.some(isV2Row)) return new RowReader(main);
    const { trace, thread } = main;
    let count = 0;
    return {
      record(node) {
        if (valueAt(node.value, 'steps') === undefined) return void main.unknown(node, 'Unknown record');
        const run = runOf(node, ++count, trace);
        const builder = isLinked ? new Builder(trace, thread) : trace.declareRun(run) && builderOfRun(main, run.id);
        if (!builder) return;
        builder.marker(node, 'info', `Trajectory ${count}`);
        runAtOnce(readTrajectory(builder, documentOf(node), path));
      },
    };
  },
};
