import { EventEmitter } from 'node:events';
import type { Channel } from '../../src/protocol/rpc';

/** The two ends of a channel that, like a webview's, carries JSON only. */
export function channelPair(): [Channel, Channel] {
  const events = new EventEmitter();
  const end = (sends: string, hears: string): Channel => ({
    post: (message) => void events.emit(sends, JSON.parse(JSON.stringify(message))),
    listen: (receive) => void events.on(hears, receive),
  });
  return [end('there', 'back'), end('back', 'there')];
}
