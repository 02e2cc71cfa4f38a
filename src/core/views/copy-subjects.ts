import { childrenOf, type TraceEvent } from '../model/events';

export interface CopySubject {
  words: string;
  /** With the work that hangs under the event. */
  nested: boolean;
}

/** What there is to copy from an event's row. */
export function copySubjects(event: TraceEvent): CopySubject[] {
  if (event.kind === 'round') return [{ words: 'the round', nested: false }];
  if (event.kind === 'fold') return [{ words: 'these records', nested: false }];
  if (event.kind !== 'call') return [{ words: 'the event', nested: false }];
  const own = { words: event.resultRef ? 'the call and its result' : 'the call', nested: false };
  if (childrenOf(event).length === 0) return [own];
  return [own, { words: event.subAgent ? "the sub-agent's work" : 'the call and all beneath it', nested: true }];
}
