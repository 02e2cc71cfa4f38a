import { Builder } from '../../model/builder';
import { documentOf } from '../../source/document';
import { isObject, valueAt } from '../../source/node';
import type { Format } from '../format';
import { findTrajectory } from './sub-agents';
import { readTrajectory } from './trajectory';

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

/** The Agent Trajectory Interchange Format, v1: one trajectory a file, or one a line or element. */
export const atif: Format = {
  id: 'atif',
  label: 'ATIF trajectory',
  traits: { cacheAccounting: 'included', epochClock: true },
  recognise: ({ records }) => records.some(isTrajectory),
  linkFinder: () => findTrajectory,
  readDocument: (document, { builder, path }) => readTrajectory(builder, document, path),
  readRecords({ builder: { trace, thread }, path }) {
    let count = 0;
    return {
      record(node) {
        const builder = new Builder(trace, thread);
        if (valueAt(node.value, 'steps') === undefined) builder.note(node, 'Unknown record');
        else {
          builder.marker(node, 'info', `Trajectory ${++count}`);
          Array.from(readTrajectory(builder, documentOf(node), path));
        }
      },
    };
  },
};
