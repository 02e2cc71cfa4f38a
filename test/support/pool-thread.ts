// A job that can't be finished by one thread: the item "wait" lasts until another has begun the item "release".
import { setTimeout as sleep } from 'node:timers/promises';
import { threadId } from 'node:worker_threads';
import { type Job, servePool } from '../../src/core/runs/pool';

export interface Meeting {
  item: string;
  threadId: number;
}

export const MEETING_JOB: Job<string, SharedArrayBuffer, Meeting> = {
  name: 'meeting',
  async run(item, shared) {
    const released = new Int32Array(shared);
    if (item.startsWith('release')) Atomics.store(released, 0, 1);
    if (item.endsWith('fail')) throw new Error('The job failed.');
    while (item === 'wait' && Atomics.load(released, 0) === 0) await sleep(5);
    return { item, threadId };
  },
};

servePool([MEETING_JOB]);
