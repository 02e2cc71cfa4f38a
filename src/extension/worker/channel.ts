import type { MessagePort, Worker } from 'node:worker_threads';
import type { Channel } from '../../protocol/rpc';

export function channelOf(port: Worker | MessagePort): Channel {
  return { post: (message) => port.postMessage(message), listen: (receive) => void port.on('message', receive) };
}
