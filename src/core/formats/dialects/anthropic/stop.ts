import type { Builder } from '../../../model/builder';
import type { Round } from '../../../model/events';
import type { MarkerType, StopReason } from '../../../model/values';
import type { Node } from '../../../source/node';
import { firstOf } from '../../shared/nodes';

type EarlyStop = [StopReason, MarkerType, label: string, isFailure?: true];

const AT_TOKEN_LIMIT: EarlyStop = ['token-limit', 'interruption', 'Stopped at the output token limit'];

/** The stop reasons of a response that the model did not end itself. */
const EARLY_STOPS = new Map<unknown, EarlyStop>([
  ['max_tokens', AT_TOKEN_LIMIT],
  ['length', AT_TOKEN_LIMIT],
  ['model_context_window_exceeded', ['context-limit', 'interruption', 'Stopped at the end of the context window']],
  ['refusal', ['refusal', 'refusal', 'The model refused to go on']],
  ['server_timeout', ['interrupted', 'interruption', "Stopped at the server's time limit", true]],
  // The client must discard such a response, and not run its calls.
  ['schema_enforcement_failed', ['failed', 'error', 'The output did not match its schema', true]],
]);

/** Shows and notes why a response stopped. The caller ends the round, which in a stream comes later. */
export function readStop(builder: Builder, round: Round, token: Node, details: Node): StopReason {
  const early = EARLY_STOPS.get(token.value);
  if (!early) {
    if (token.exists) builder.saw.stop(round, 'finished', token);
    return 'finished';
  }
  const [reason, marker, label, isFailure] = early;
  const event = builder.marker(token, marker, label, firstOf(details, 'explanation', 'category'));
  builder.saw.stop(round, reason, token, event);
  if (isFailure) builder.saw.failure('request', token, round, undefined, token.string);
  return reason;
}
