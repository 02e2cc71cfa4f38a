// What the host and a worker say to each other. The types of each call derive from the job table.
import type { TraceState } from '../../core/views/types';
import type { createJobs } from './jobs';

type Jobs = ReturnType<typeof createJobs>;

export type JobName = keyof Jobs;
export type JobArgument<N extends JobName> = Parameters<Jobs[N]>[0];
export type JobResult<N extends JobName> = Awaited<ReturnType<Jobs[N]>>;

export type ToWorker = { type: 'run'; id: number; job: JobName; argument: unknown } | { type: 'cancel'; id: number };

export type FromWorker =
  | { type: 'result'; id: number; result: unknown }
  | { type: 'error'; id: number; message: string }
  | { type: 'state'; state: TraceState };
