// How a response ended. Version 1 gives an error a `name`, and version 2 a `type`.
import type { Builder } from '../../model/builder';
import type { Round } from '../../model/events';
import type { StopReason } from '../../model/values';
import type { Node } from '../../source/node';
import { endInFailure } from '../shared/failure';

/** By the error's kind, or else the finish reason. */
const STOPS = new Map<unknown, StopReason>([
  ['MessageAbortedError', 'interrupted'],
  ['aborted', 'interrupted'],
  ['MessageOutputLengthError', 'token-limit'],
  ['length', 'token-limit'],
  ['ContentFilterError', 'refusal'],
  ['provider.content-filter', 'refusal'],
  ['content-filter', 'refusal'],
  ['error', 'failed'],
]);

function kindOf(error: Node): Node {
  return error.at(error.at('name').exists ? 'name' : 'type');
}

export function reasonOf(error: Node): Node {
  return [error.at('data', 'message'), error.at('message'), kindOf(error)].find(({ string }) => string) ?? error;
}

/** `isOver` says that the response is complete, where it has no finish reason. */
export function readEnding(builder: Builder, round: Round, finish: Node, error: Node, isOver: boolean): void {
  const { turn } = builder;
  const kind = kindOf(error);
  const token = STOPS.has(kind.value) || (!STOPS.has(finish.value) && error.exists) ? kind : finish;
  const stop = STOPS.get(token.value) ?? (error.exists ? 'failed' : 'finished');
  turn.responded((finish.exists ? finish.value !== 'tool-calls' : isOver) && !turn.hasOpenCalls);
  // OpenCode runs tools while the response streams, so those that ended before an error are no fault.
  if (stop === 'failed' && round.calls.some((call) => call.resultRef)) turn.callsNeverRan(round.calls);
  else turn.responseEnded(round, stop, token);

  const origin = error.exists ? error : finish;
  if (stop === 'interrupted') builder.marker(origin, 'interruption', 'Interrupted by the user');
  else if (stop === 'failed' || (stop === 'refusal' && error.exists)) {
    endInFailure(builder, 'request', origin, 'API error', reasonOf(error), stop);
  } else if (stop === 'refusal') builder.marker(origin, 'refusal', 'Stopped by the content filter');
}
