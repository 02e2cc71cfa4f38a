import { getEventListeners, once } from 'node:events';
import { expect, test, vi } from 'vitest';
import { COMPARISON_SCHEMAS } from '../../../src/protocol/comparison';
import { INSPECTOR_SCHEMAS } from '../../../src/protocol/inspector';
import { connectPage } from '../../../src/extension/page-connection';
import { Cancelled } from '../../../src/protocol/errors';
import { type CallContext, Peer } from '../../../src/protocol/rpc';
import { channelPair } from '../../support/channels';

function connect() {
  const aborted: string[] = [];
  const methods = {
    echo: (text: string) => text,
    refuse: (text: string) => Promise.reject(new Error(text)),
    work: (shares: number[], { onProgress }: CallContext) => shares.forEach((share) => onProgress(share)),
    wait: (name: string, { signal }: CallContext) => once(signal, 'abort').then(() => aborted.push(name)),
  };
  const [near, far] = channelPair();
  const server = new Peer<object, typeof methods>(far, methods);
  return { client: new Peer<typeof methods>(near, {}), server, aborted };
}

test('a failure keeps its message across JSON', async () => {
  await expect(connect().client.call('refuse', 'No such event.')).rejects.toThrow(new Error('No such event.'));
});

test('progress reaches the call that it belongs to', async () => {
  const { client } = connect();
  const [first, second] = [vi.fn(), vi.fn()];
  await Promise.all([
    client.call('work', [0.1, 0.9], { onProgress: first }),
    client.call('work', [0.5], { onProgress: second }),
  ]);
  expect([first.mock.calls, second.mock.calls]).toEqual([[[0.1], [0.9]], [[0.5]]]);
});

test('a signal that outlives its calls does not keep their answers', async () => {
  const { signal } = new AbortController();
  expect(await connect().client.call('echo', 'first', { signal })).toBe('first');
  expect(getEventListeners(signal, 'abort')).toEqual([]);
});

test('a signal cancels its own call on both sides, and closing cancels the rest', async () => {
  const { client, server, aborted } = connect();
  const stop = new AbortController();
  const [stopped, other] = [client.call('wait', 'stopped', { signal: stop.signal }), client.call('wait', 'other')];
  stop.abort();
  await expect(stopped).rejects.toBeInstanceOf(Cancelled);
  await client.call('echo', '');
  expect(aborted).toEqual(['stopped']);

  server.close();
  client.close(new Error('Gone.'));
  await expect(other).rejects.toThrow('Gone.');
  expect(aborted).toEqual(['stopped', 'other']);
});

test.each([
  [INSPECTOR_SCHEMAS, 'select', 'seven', 'called "select" wrongly'],
  [INSPECTOR_SCHEMAS, 'act', { name: 'runCommand' }, 'called "act" wrongly'],
  [INSPECTOR_SCHEMAS, 'constructor', null, 'no such method'],
  [COMPARISON_SCHEMAS, 'rows', { offset: 0, limit: 1e6, differencesOnly: false }, 'called "rows" wrongly'],
])('the host runs nothing on a wrong call from a page (%#)', async (schemas, name, argument, message) => {
  type Anything = Record<string, (argument: unknown) => unknown>;
  const method = vi.fn();
  const [near, far] = channelPair();
  connectPage<object, Anything>(far, schemas, Object.fromEntries(Object.keys(schemas).map((key) => [key, method])));
  for (const junk of [null, 7, { t: 'q' }]) near.post(junk);
  await expect(new Peer<Anything>(near, {}).call(name, argument)).rejects.toThrow(message);
  expect(method).not.toHaveBeenCalled();
});
