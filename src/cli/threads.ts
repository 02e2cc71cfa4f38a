// Reading many files: the option that says on how many threads, and the line that shows how far it is.
import { InvalidArgumentError, Option } from 'commander';
import type { CollectOptions } from '../core';
import { Progress } from './progress';

export interface ThreadFlags {
  jobs?: number;
}

export function jobsOption(): Option {
  return new Option('-j, --jobs <count>', 'read on this many threads (default: one for each core)').argParser(
    (text) => {
      if (!/^[1-9]\d*$/.test(text)) throw new InvalidArgumentError('Give a whole number from 1.');
      return Number(text);
    },
  );
}

/** The other threads run this same program, which then serves the pool instead of reading its arguments. */
export async function onAllCores<T>({ jobs }: ThreadFlags, work: (options: CollectOptions) => Promise<T>): Promise<T> {
  const progress = new Progress('files');
  try {
    return await work({
      threadScript: process.argv[1],
      threads: jobs,
      onProgress: (done, total) => progress.count(done, total),
    });
  } finally {
    progress.end();
  }
}
