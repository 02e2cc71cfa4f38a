import path from 'node:path';
import { buildSync } from 'esbuild';
import { describe, expect, it, vi } from 'vitest';
import { Cancelled } from '../../../src/protocol/errors';
import { WorkerClient } from '../../../src/extension/worker/client';
import { OnDemandWorker } from '../../../src/extension/worker/on-demand';
import { scratchFolder } from '../../support/traces';

// A real thread that misbehaves as the query's name tells it to.
const SCRIPT = `
import { parentPort, threadId } from 'node:worker_threads';
import { channelOf } from './src/extension/worker/channel';
import { Peer } from './src/protocol/rpc';
let cancelled = 0;
new Peer(channelOf(parentPort), {
  query({ name }, { signal }) {
    if (name === 'cancelled') return cancelled;
    if (name === 'thread') return threadId;
    if (name === 'refuse') throw new Error('No such event.');
    if (name === 'throw') setTimeout(() => { throw new Error('broken'); });
    if (name === 'exit') process.exit(7);
    if (name === 'spin') for (;;);
    if (name === 'grow') for (const kept = []; ; ) kept.push(new Array(1000).fill(kept.length));
    return new Promise(() => signal.addEventListener('abort', () => cancelled++));
  },
});`;

const folder = scratchFolder();
const script = path.join(folder, 'worker.cjs');
buildSync({ stdin: { contents: SCRIPT, resolveDir: process.cwd() }, bundle: true, platform: 'node', outfile: script });

const asking = (name: string) => ({ name, params: {} });

describe('a worker client', () => {
  it('turns an error reply into a rejection, and goes on', async () => {
    const client = new WorkerClient(script);
    await expect(client.call('query', asking('refuse'))).rejects.toThrow('No such event.');
    expect(await client.call('query', asking('cancelled'))).toBe(0);
    client.dispose();
  });

  it('cancels a call on both sides', async () => {
    const client = new WorkerClient(script);
    const controller = new AbortController();
    const call = client.call('query', asking('wait'), { signal: controller.signal });
    controller.abort();
    await expect(call).rejects.toBeInstanceOf(Cancelled);
    expect(await client.call('query', asking('cancelled'))).toBe(1);
    client.dispose();
  });

  it.each([
    ['throw', 'The trace reader stopped: broken'],
    ['exit', 'The trace reader stopped with exit code 7.'],
    ['grow', 'The trace reader ran out of memory.'],
  ])('reports a death by %s once, and fails every call with it', async (name, reason) => {
    const onDeath = vi.fn();
    const client = new WorkerClient(script, { onDeath }, 32);
    const calls = [client.call('query', asking('wait')), client.call('query', asking(name))];
    await Promise.all(calls.map((call) => expect(call).rejects.toThrow(reason)));
    await expect(client.call('query', asking('cancelled'))).rejects.toThrow(reason);
    expect(onDeath.mock.calls).toEqual([[reason]]);
  });

  it('ends a busy worker without calling that a death', async () => {
    const onDeath = vi.fn();
    const client = new WorkerClient(script, { onDeath });
    const call = client.call('query', asking('spin'));
    client.dispose();
    await expect(call).rejects.toBeInstanceOf(Cancelled);
    expect(onDeath).not.toHaveBeenCalled();
  });
});

it('an on-demand worker starts again after a crash', async () => {
  const worker = new OnDemandWorker(script);
  await expect(worker.call('query', asking('exit'))).rejects.toThrow('exit code 7');
  expect(await worker.call('query', asking('cancelled'))).toBe(0);
  worker.dispose();
});

it('a trace takes the idle thread with its death, and later jobs get another', async () => {
  const [worker, onDeath] = [new OnDemandWorker(script), vi.fn()];
  const thread = await worker.call('query', asking('thread'));
  const taken = worker.take({ onDeath });
  expect(await taken.call('query', asking('thread'))).toBe(thread);
  expect(await worker.call('query', asking('thread'))).not.toBe(thread);
  worker.dispose();
  await expect(taken.call('query', asking('exit'))).rejects.toThrow('exit code 7');
  expect(onDeath).toHaveBeenCalledOnce();
});

it('a trace leaves a thread that is at work alone', async () => {
  const worker = new OnDemandWorker(script);
  const thread = worker.call('query', asking('thread'));
  worker.take({}).dispose();
  expect(await worker.call('query', asking('thread'))).toBe(await thread);
  worker.dispose();
});
