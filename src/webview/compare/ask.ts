import { createContext, use, useEffect, useState } from 'react';
import type { ComparisonHost } from '../../protocol/comparison';
import { messageOf } from '../../protocol/errors';
import type { ArgumentOf, Peer, ResultOf } from '../../protocol/rpc';

type Name = keyof ComparisonHost;
type Answer<N extends Name> = { data?: ResultOf<ComparisonHost[N]>; error?: string };

export const HostContext = createContext<Peer<ComparisonHost> | null>(null);

function useHost(): Peer<ComparisonHost> {
  const host = use(HostContext);
  if (!host) throw new Error('The page has no host.');
  return host;
}

/** Asks whenever the params change. The last answer stays until the next one comes. */
export function useAnswer<N extends Name>(name: N, params: ArgumentOf<ComparisonHost[N]>): Answer<N> {
  const host = useHost();
  const [answer, setAnswer] = useState<Answer<N>>({});
  const json = JSON.stringify(params);
  useEffect(() => {
    const stop = new AbortController();
    host.call(name, JSON.parse(json) as typeof params, { signal: stop.signal }).then(
      (data) => setAnswer({ data }),
      (error: unknown) => stop.signal.aborted || setAnswer({ error: messageOf(error) }),
    );
    return () => stop.abort();
  }, [host, name, json]);
  return answer;
}

type Act = <N extends 'reveal' | 'openDiff'>(name: N, params: ArgumentOf<ComparisonHost[N]>) => void;

/** For what only the host can do. `error` is why the last attempt failed. */
export function useAction(): { act: Act; error: string | null } {
  const host = useHost();
  const [error, setError] = useState<string | null>(null);
  const act: Act = (name, params) =>
    void host.call(name, params).then(
      () => setError(null),
      (thrown: unknown) => setError(messageOf(thrown)),
    );
  return { act, error };
}
