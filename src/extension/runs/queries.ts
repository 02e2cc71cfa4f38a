import type { Methods } from '../../protocol/rpc';
import { QUERY_SCHEMAS, type RunsQueries } from '../../protocol/runs';
import type { WorkerClient } from '../worker/client';

/** The page's methods that the host only passes on to the worker. */
export function passedOn(worker: () => WorkerClient): Methods<RunsQueries> {
  const names = Object.keys(QUERY_SCHEMAS) as (keyof RunsQueries)[];
  const methods = names.map((name) => [name, (argument: unknown) => worker().call('askRuns', { name, argument })]);
  return Object.fromEntries(methods) as Methods<RunsQueries>;
}
