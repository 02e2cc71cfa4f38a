import { parentPort } from 'node:worker_threads';
import { RUNS_JOB, servePool } from '../../core';
import { Peer } from '../../protocol/rpc';
import { channelOf } from './channel';
import { createJobs, type Jobs, type WorkerHost } from './jobs';

if (!parentPort) throw new Error('This script runs only as a worker thread.');
// The worker of a Runs page starts this same script for each further core.
if (!servePool([RUNS_JOB])) {
  const host: Peer<WorkerHost, Jobs> = new Peer<WorkerHost, Jobs>(
    channelOf(parentPort),
    createJobs((state) => host.notify('state', state)),
  );
}
