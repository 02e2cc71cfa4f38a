// Events into ATIF's steps. Only pointers are held here; texts are read as each step is written.
import { type Call, type Entry, type Round, type Thread, type TraceEvent } from '../../model/events';
import { walk } from '../../model/placement';
import type { Trace } from '../../model/trace';

/** What the agent thought and said, and then the calls that it made. */
export interface AgentStep {
  kind: 'agent';
  first: TraceEvent;
  /** Null where the log has no rounds, or where the agent speaks again after a call of the same round. */
  round: Round | null;
  words: Entry[];
  calls: Call[];
}

export type AtifStep = AgentStep | Entry;

export interface Grouping {
  steps: Map<Thread, AtifStep[]>;
  /** Bookkeeping records, for which ATIF has no place. */
  leftOut: number;
}

export function groupSteps(trace: Trace): Grouping {
  const grouping: Grouping = { steps: new Map(), leftOut: 0 };
  const open = new Map<Thread, AgentStep>();
  const add = (thread: Thread, step: AtifStep): void => {
    if (!grouping.steps.get(thread)?.push(step)) grouping.steps.set(thread, [step]);
  };
  const start = (first: TraceEvent): AgentStep => {
    const round = first.kind === 'round' ? first : null;
    const step: AgentStep = { kind: 'agent', first, round, words: [], calls: [] };
    open.set(first.thread, step);
    add(first.thread, step);
    return step;
  };

  for (const { event } of walk(trace.main.events)) {
    const step = open.get(event.thread);
    if (event.kind === 'round') start(event);
    else if (event.kind === 'call') (step ?? start(event)).calls.push(event);
    else if (event.kind === 'reasoning' || event.kind === 'text') {
      (step?.calls.length === 0 ? step : start(event)).words.push(event);
    } else if (event.kind === 'note') grouping.leftOut++;
    else if (event.kind !== 'fold') {
      if (event.kind === 'user') open.delete(event.thread);
      add(event.thread, event);
    }
  }
  return grouping;
}
