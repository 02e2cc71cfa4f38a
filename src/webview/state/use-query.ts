import { useEffect, useState } from 'react';
import type { Params, QueryName, Result } from '../../core/views';
import { messageOf } from '../../protocol/errors';
import { useInspector } from './hooks';
import { versionOf, type Inspector } from './inspector';

export interface Answer<T> {
  /** Undefined until the first answer. It stays while a newer one is on its way. */
  data: T | undefined;
  error: string | null;
}

interface QueryOptions {
  /** Keep the answer to the previous params until the new one comes, as a pager wants. */
  keepPrevious?: boolean;
  /** For large answers that growth can't change: asked once for each reading of the file, and not kept. */
  heavy?: boolean;
  /** For an answer that takes a pass over the whole trace: while that grows, it is asked only now and then. */
  paced?: boolean;
}

/** A paced query rests for a second, or for long enough to leave the worker nine tenths of its time. */
const REST = { leastMs: 1000, timesItsCost: 9 };

/** Asks a query, and again whenever the trace changes. Null params ask nothing. */
export function useQuery<N extends QueryName>(
  name: N,
  params: Params<N> | null,
  { keepPrevious = false, heavy = false, paced = false }: QueryOptions = {},
): Answer<Result<N>> {
  const inspector = useInspector();
  const json = params === null ? null : JSON.stringify(params);
  const key = json === null ? null : keyOf(name, json);
  const [latest, setLatest] = useState<Answer<unknown> & { key: string }>();

  useEffect(() => {
    if (json === null) return;
    return follow(inspector, name, json, { heavy, paced }, (answer) =>
      setLatest({ ...answer, key: keyOf(name, json) }),
    );
  }, [inspector, name, json, heavy, paced]);

  if (key === null) return { data: undefined, error: null };
  if (latest?.key === key) return latest as Answer<Result<N>>;
  const kept = inspector.answers.get(key);
  const data = kept || !keepPrevious ? kept?.result : latest?.data;
  return { data: data as Result<N> | undefined, error: null };
}

function keyOf(name: QueryName, json: string): string {
  return `${name} ${json}`;
}

/** One request at a time: cancelling on each revision would starve a slow query while the trace grows. */
function follow(
  inspector: Inspector,
  name: QueryName,
  json: string,
  { heavy, paced }: QueryOptions,
  deliver: (answer: Answer<unknown>) => void,
): () => void {
  const key = keyOf(name, json);
  const stop = new AbortController();
  const kept = inspector.answers.get(key);
  let asked = kept?.version;
  let data = kept?.result;
  let busy = false;
  let rested = { at: 0, generation: -1 };
  let timer: ReturnType<typeof setTimeout> | undefined;

  async function catchUp(): Promise<void> {
    const { state } = inspector.trace.value;
    if (busy || !state) return;
    const version = heavy ? String(state.generation) : versionOf(state);
    if (version === asked) return;
    clearTimeout(timer);
    const startedAt = performance.now();
    // After a new reading, the ids in the old answer may name other events.
    if (startedAt < rested.at && state.generation === rested.generation) {
      timer = setTimeout(() => void catchUp(), rested.at - startedAt);
      return;
    }
    asked = version;
    busy = true;
    let error: string | null = null;
    try {
      data = await inspector.query(name, JSON.parse(json) as Params<QueryName>, stop.signal);
      if (!heavy) inspector.answers.set(key, { version, result: data });
    } catch (thrown) {
      error = messageOf(thrown);
    }
    if (stop.signal.aborted) return;
    busy = false;
    const now = performance.now();
    const restMs = Math.max(REST.leastMs, (now - startedAt) * REST.timesItsCost);
    if (paced) rested = { at: now + restMs, generation: state.generation };
    deliver({ data, error });
    void catchUp();
  }

  if (kept) deliver({ data, error: null });
  void catchUp();
  const unsubscribe = inspector.trace.subscribe(() => void catchUp());
  return () => {
    unsubscribe();
    clearTimeout(timer);
    stop.abort();
  };
}
