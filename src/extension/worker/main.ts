import { parentPort } from 'node:worker_threads';
import { messageOf } from '../errors';
import { createJobs } from './jobs';
import type { FromWorker, JobName, ToWorker } from './protocol';

const send = (message: FromWorker): void => parentPort?.postMessage(message);
const jobs = createJobs((state) => send({ type: 'state', state }));
const running = new Map<number, AbortController>();

async function run(id: number, name: JobName, argument: unknown): Promise<void> {
  const controller = new AbortController();
  running.set(id, controller);
  try {
    // WorkerClient.run has paired the name with its argument.
    const job = jobs[name] as (argument: unknown, signal: AbortSignal) => unknown;
    send({ type: 'result', id, result: await job(argument, controller.signal) });
  } catch (error) {
    send({ type: 'error', id, message: messageOf(error) });
  } finally {
    running.delete(id);
  }
}

parentPort?.on('message', (message: ToWorker) => {
  if (message.type === 'cancel') running.get(message.id)?.abort();
  else void run(message.id, message.job, message.argument);
});
