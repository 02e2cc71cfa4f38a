import type { HostMessage } from '../../protocol/messages';
import type { Host } from './host';

interface Waiting {
  resolve: (result: unknown) => void;
  reject: (error: Error) => void;
  /** One signal serves a view's queries for as long as its trace grows, and must not hold on to each. */
  release: () => void;
}

/** Pairs each query sent to the host with its reply. */
export class Requests {
  // A reply to the page before a reload may still be on its way, so ids must not start alike.
  private nextId = Math.floor(Math.random() * 2 ** 30);
  private readonly waiting = new Map<number, Waiting>();

  constructor(private readonly host: Host) {
    host.listen((message) => this.settle(message));
  }

  send(name: string, params: unknown, signal?: AbortSignal): Promise<unknown> {
    const requestId = this.nextId++;
    const cancel = (): void => {
      const request = this.take(requestId);
      if (!request) return;
      this.host.post({ type: 'cancel', requestId });
      request.reject(new Error('The query was cancelled.'));
    };
    return new Promise((resolve, reject) => {
      signal?.throwIfAborted();
      signal?.addEventListener('abort', cancel);
      this.waiting.set(requestId, { resolve, reject, release: () => signal?.removeEventListener('abort', cancel) });
      this.host.post({ type: 'query', requestId, name, params });
    });
  }

  private take(requestId: number): Waiting | undefined {
    const request = this.waiting.get(requestId);
    this.waiting.delete(requestId);
    request?.release();
    return request;
  }

  private settle(message: HostMessage): void {
    if (message.type !== 'reply' && message.type !== 'error') return;
    const request = this.take(message.requestId);
    if (message.type === 'reply') request?.resolve(message.result);
    else request?.reject(new Error(message.message));
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
