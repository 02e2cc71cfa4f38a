import { useEffect, useState } from 'react';
import type { ArgumentOf, ResultOf } from '../../protocol/rpc';
import type { RunsHost } from '../../protocol/runs';
import { useRuns, useStatus } from './runs';

/**
 * Asks whenever the argument or the rows change, and keeps the last answer until the next. A question that is on its
 * way is not cancelled but followed by the latest one, so that answers keep coming while a scroll bar is dragged.
 */
export function useLatest<N extends keyof RunsHost>(
  name: N,
  argument: ArgumentOf<RunsHost[N]>,
): ResultOf<RunsHost[N]> | undefined {
  const runs = useRuns();
  const revision = useStatus((value) => value.revision);
  const json = JSON.stringify(argument);
  const wanted = `${revision} ${json}`;
  const [answer, setAnswer] = useState<{ to?: string; data?: ResultOf<RunsHost[N]> }>({});
  const [asked, setAsked] = useState({ key: wanted, json });
  if (answer.to === asked.key && asked.key !== wanted) setAsked({ key: wanted, json });
  useEffect(() => {
    runs.peer.call(name, JSON.parse(asked.json) as typeof argument).then(
      (data) => setAnswer({ to: asked.key, data }),
      (error: unknown) => {
        runs.fail(error);
        setAnswer({ to: asked.key });
      },
    );
  }, [runs, name, asked]);
  return answer.data;
}
