import type { HostMessage } from '../../protocol/messages';
import type { Host } from './host';

/** Pairs each query sent to the host with its reply. */
export class Requests {
  // A reply to the page before a reload may still be on its way, so ids must not start alike.
  private nextId = Math.floor(Math.random() * 2 ** 30);
  private readonly waiting = new Map<number, { resolve(result: unknown): void; reject(error: Error): void }>();

  constructor(private readonly host: Host) {
    host.listen((message) => this.settle(message));
  }

  send(name: string, params: unknown, signal?: AbortSignal): Promise<unknown> {
    const requestId = this.nextId++;
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      this.waiting.set(requestId, { resolve, reject });
      signal?.addEventListener('abort', () => {
        if (!this.waiting.delete(requestId)) return;
        this.host.post({ type: 'cancel', requestId });
        reject(new Error('The query was cancelled.'));
      });
      this.host.post({ type: 'query', requestId, name, params });
    });
  }

  private settle(message: HostMessage): void {
    if (message.type !== 'reply' && message.type !== 'error') return;
    const request = this.waiting.get(message.requestId);
    this.waiting.delete(message.requestId);
    if (message.type === 'reply') request?.resolve(message.result);
    else request?.reject(new Error(message.message));
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
