import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { Cancelled } from '../../../src/extension/errors';
import { WorkerClient } from '../../../src/extension/worker/client';
import { OnDemandWorker } from '../../../src/extension/worker/on-demand';

// A real thread that misbehaves as the query's name tells it to.
const SCRIPT = `
const { parentPort } = require('node:worker_threads');
const cancelled = [];
parentPort.on('message', ({ type, id, argument }) => {
  if (type === 'cancel') return cancelled.push(id);
  if (argument.name === 'cancelled') parentPort.postMessage({ type: 'result', id, result: cancelled.length });
  if (argument.name === 'refuse') parentPort.postMessage({ type: 'error', id, message: 'No such event.' });
  if (argument.name === 'throw') throw new Error('broken');
  if (argument.name === 'exit') process.exit(7);
  if (argument.name === 'spin') for (;;);
  if (argument.name === 'grow') for (const kept = []; ; ) kept.push(new Array(1000).fill(kept.length));
});`;

const folder = mkdtempSync(path.join(tmpdir(), 'agent-trace-worker-'));
const script = path.join(folder, 'worker.cjs');
writeFileSync(script, SCRIPT);
afterAll(() => rmSync(folder, { recursive: true }));

const asking = (name: string) => ({ name, params: {} });

describe('a worker client', () => {
  it('turns an error reply into a rejection, and goes on', async () => {
    const client = new WorkerClient(script);
    await expect(client.run('query', asking('refuse'))).rejects.toThrow('No such event.');
    expect(await client.run('query', asking('cancelled'))).toBe(0);
    client.dispose();
  });

  it('cancels a call on both sides', async () => {
    const client = new WorkerClient(script);
    const controller = new AbortController();
    const call = client.run('query', asking('wait'), controller.signal);
    controller.abort();
    await expect(call).rejects.toBeInstanceOf(Cancelled);
    expect(await client.run('query', asking('cancelled'))).toBe(1);
    client.dispose();
  });

  it.each([
    ['throw', 'The trace reader stopped: broken'],
    ['exit', 'The trace reader stopped with exit code 7.'],
    ['grow', 'The trace reader ran out of memory.'],
  ])('reports a death by %s once, and fails every call with it', async (name, reason) => {
    const onDeath = vi.fn();
    const client = new WorkerClient(script, { onDeath }, 32);
    const calls = [client.run('query', asking('wait')), client.run('query', asking(name))];
    await Promise.all(calls.map((call) => expect(call).rejects.toThrow(reason)));
    await expect(client.run('query', asking('cancelled'))).rejects.toThrow(reason);
    expect(onDeath.mock.calls).toEqual([[reason]]);
  });

  it('ends a busy worker without calling that a death', async () => {
    const onDeath = vi.fn();
    const client = new WorkerClient(script, { onDeath });
    const call = client.run('query', asking('spin'));
    client.dispose();
    await expect(call).rejects.toBeInstanceOf(Cancelled);
    expect(onDeath).not.toHaveBeenCalled();
  });
});

it('an on-demand worker starts again after a crash', async () => {
  const worker = new OnDemandWorker(script);
  await expect(worker.run('query', asking('exit'))).rejects.toThrow('exit code 7');
  expect(await worker.run('query', asking('cancelled'))).toBe(0);
  worker.dispose();
});
