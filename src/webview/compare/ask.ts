import { createContext, use, useEffect, useState } from 'react';
import type { RequestName, RequestParams, RequestResult } from '../../protocol/comparison';
import { messageOf, type Requests } from '../state/requests';

export const RequestsContext = createContext<Requests | null>(null);

function useRequests(): Requests {
  const requests = use(RequestsContext);
  if (!requests) throw new Error('The page has no host.');
  return requests;
}

/** Asks whenever the params change. The last answer stays until the next one comes. */
export function useAnswer<N extends RequestName>(
  name: N,
  params: RequestParams<N>,
): { data?: RequestResult<N>; error?: string } {
  const requests = useRequests();
  const [answer, setAnswer] = useState<{ data?: RequestResult<N>; error?: string }>({});
  const json = JSON.stringify(params);
  useEffect(() => {
    const stop = new AbortController();
    requests.send(name, JSON.parse(json), stop.signal).then(
      (data) => setAnswer({ data: data as RequestResult<N> }),
      (error: unknown) => stop.signal.aborted || setAnswer({ error: messageOf(error) }),
    );
    return () => stop.abort();
  }, [requests, name, json]);
  return answer;
}

export type Act = <N extends 'reveal' | 'openDiff'>(name: N, params: RequestParams<N>) => void;

/** For what only the host can do. `error` is why the last attempt failed. */
export function useAction(): { act: Act; error: string | null } {
  const requests = useRequests();
  const [error, setError] = useState<string | null>(null);
  const act: Act = (name, params) =>
    void requests.send(name, params).then(
      () => setError(null),
      (thrown: unknown) => setError(messageOf(thrown)),
    );
  return { act, error };
}
