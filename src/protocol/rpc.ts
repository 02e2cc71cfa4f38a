// The one RPC: between the host and a worker, and between the host and a page.
import { type BirpcReturn, createBirpc } from 'birpc';
import type * as z from 'zod';
import { Cancelled, messageOf } from './errors';

/** One end of a worker's port or of a webview. A webview carries only what survives `JSON.stringify`. */
export interface Channel {
  post(message: unknown): void;
  listen(receive: (message: unknown) => void): void;
}

/** The caller may give these, and the method that it calls always gets them. */
export interface CallContext {
  signal: AbortSignal;
  /** From 0 to 1. */
  onProgress: (share: number) => void;
}

/** An API is an object of methods that take one argument. */
export type ArgumentOf<Method> = Method extends (argument: infer A, call: CallContext) => unknown ? A : never;
export type ResultOf<Method> = Method extends (...args: never[]) => infer R ? Awaited<R> : never;
export type ApiOf<Schemas, Results = object> = {
  [N in keyof Schemas]: (argument: z.infer<Schemas[N]>) => N extends keyof Results ? Results[N] : unknown;
};
export type Methods<Api> = {
  [N in keyof Api]: (
    argument: ArgumentOf<Api[N]>,
    call: CallContext,
  ) => ResultOf<Api[N]> | PromiseLike<ResultOf<Api[N]>>;
};

/** What birpc carries. An `Error` would not survive a webview's channel, so a failure travels as its message. */
interface Wire {
  run(id: number, name: string, argument: unknown): Promise<{ result?: unknown; failure?: string }>;
  cancel(id: number): void;
  progress(id: number, share: number): void;
}

/** Offers `Local` to the other end of a channel, and calls its `Remote`. */
export class Peer<Remote, Local = object> {
  private readonly wire: BirpcReturn<Wire, Wire>;
  private readonly incoming = new Map<number, AbortController>();
  private readonly outgoing = new Map<number, Partial<CallContext>>();
  private ending: Error | undefined;

  constructor(
    channel: Channel,
    private readonly methods: NoInfer<Methods<Local>>,
  ) {
    this.wire = createBirpc<Wire, Wire>(
      {
        run: (id, name, argument) => this.answer(id, name, argument),
        cancel: (id) => this.incoming.get(id)?.abort(),
        progress: (id, share) => this.outgoing.get(id)?.onProgress?.(share),
      },
      {
        post: (message) => this.isOpen && channel.post(message),
        on: (receive) => channel.listen((message) => this.isOpen && message && receive(message)),
        eventNames: ['cancel', 'progress'],
        timeout: -1,
      },
    );
  }

  get isOpen(): boolean {
    return !this.ending;
  }

  /** Rejects with `Cancelled` as soon as the signal aborts, even while the other end is busy. */
  async call<N extends keyof Remote & string>(
    name: N,
    argument: ArgumentOf<Remote[N]>,
    options: Partial<CallContext> = {},
  ): Promise<ResultOf<Remote[N]>> {
    const { signal } = options;
    if (this.ending) throw this.ending;
    if (signal?.aborted) throw new Cancelled();
    // Random, because a page that has loaded again must not reuse the ids of its calls that are still running.
    const id = Math.random();
    let cancel = (): void => undefined;
    this.outgoing.set(id, options);
    try {
      const { result, failure } = await new Promise<ResultOf<Wire['run']>>((resolve, reject) => {
        cancel = (): void => {
          void this.wire.cancel(id);
          reject(new Cancelled());
        };
        signal?.addEventListener('abort', cancel);
        this.wire.run(id, name, argument).then(resolve, reject);
      });
      if (failure !== undefined) throw new Error(failure);
      return result as ResultOf<Remote[N]>;
    } finally {
      this.outgoing.delete(id);
      signal?.removeEventListener('abort', cancel);
    }
  }

  /** A call whose outcome nobody waits for. */
  notify<N extends keyof Remote & string>(name: N, argument: ArgumentOf<Remote[N]>): void {
    void this.wire.run.asEvent(Math.random(), name, argument);
  }

  abortIncoming(): void {
    for (const controller of this.incoming.values()) controller.abort();
  }

  /** Every call that waits, and every later one, rejects with `reason`. */
  close(reason: Error = new Cancelled()): void {
    const ending = (this.ending ??= reason);
    this.abortIncoming();
    void this.wire.$rejectPendingCalls(({ reject }) => reject(ending));
  }

  private async answer(id: number, name: string, argument: unknown): ReturnType<Wire['run']> {
    const controller = new AbortController();
    const { signal } = controller;
    this.incoming.set(id, controller);
    try {
      if (!Object.hasOwn(this.methods, name)) throw new Error('There is no such method.');
      const method = this.methods[name as keyof Local] as (argument: unknown, call: CallContext) => unknown;
      const result = await method(argument, { signal, onProgress: (share) => void this.wire.progress(id, share) });
      return signal.aborted ? {} : { result };
    } catch (error) {
      return { failure: messageOf(error) };
    } finally {
      this.incoming.delete(id);
    }
  }
}
