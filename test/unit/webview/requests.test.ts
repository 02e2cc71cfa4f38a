import { getEventListeners } from 'node:events';
import { expect, test } from 'vitest';
import type { HostMessage, WebviewMessage } from '../../../src/protocol/messages';
import { Requests } from '../../../src/webview/state/requests';

function connect(): { requests: Requests; posted: WebviewMessage[]; reply: (result: unknown) => void } {
  const posted: WebviewMessage[] = [];
  let receive: ((message: HostMessage) => void) | undefined;
  const requests = new Requests({
    post: (message) => posted.push(message),
    listen: (listener) => (receive = listener),
    restore: () => undefined,
    save: () => undefined,
  });
  function reply(result: unknown): void {
    const last = posted.at(-1);
    if (last?.type === 'query') receive?.({ type: 'reply', requestId: last.requestId, result });
  }
  return { requests, posted, reply };
}

test('a signal that outlives its queries does not keep their answers', async () => {
  const { requests, reply } = connect();
  const { signal } = new AbortController();
  const answer = requests.send('overview', {}, signal);
  reply('first');
  expect(await answer).toBe('first');
  expect(getEventListeners(signal, 'abort')).toEqual([]);
});

test('stopping cancels only the query that is still open', async () => {
  const { requests, posted, reply } = connect();
  const stop = new AbortController();
  const answered = requests.send('overview', {}, stop.signal);
  reply('first');
  const open = requests.send('overview', {}, stop.signal);
  stop.abort();
  await expect(open).rejects.toThrow('cancelled');
  expect(await answered).toBe('first');
  expect(posted.map(({ type }) => type)).toEqual(['query', 'query', 'cancel']);
});
