import { oneLine } from '../../../display/text';
import type { Builder } from '../../../model/builder';
import type { Call, Round } from '../../../model/events';
import type { JsonDocument } from '../../../source/document';
import { checkArguments, noteCallId, readOpenAiUsage, reportProviderError, reportTokenLimit } from '../openai-outcome';
import { JSON_CALLS } from './calls';
import { readItem, typeOfItem } from './items';

export interface Ending {
  status: string | undefined;
  /** The calls whose arguments must be JSON if the response completed. */
  jsonCalls: readonly Call[];
}

/** Takes the end of a response from the object that a whole body is, and that a closing event holds. */
export function endResponse(
  builder: Builder,
  round: Round,
  response: JsonDocument,
  { status, jsonCalls }: Ending,
): void {
  const { thread } = builder;
  if (round.model === null) builder.setModel(round, response.get('model').string);
  readOpenAiUsage(builder, round, response.get('usage'));
  const ids = new Map<string, Call>();
  for (const call of round.calls) if (call.extra?.badge !== 'hosted') noteCallId(builder, ids, call);
  // An `error` event has told of it already.
  if (round.status === 'failed') return;

  const error = response.get('error');
  const reason = response.get('incomplete_details').at('reason');
  if (status === 'failed' || error.at('message').string) {
    reportProviderError(builder, error.exists ? error : response.get('status'));
    builder.endRound(round, (thread.status = 'failed'));
  } else if (status === 'cancelled') builder.endRound(round, (thread.status = 'interrupted'));
  else if (status === 'in_progress' || status === 'queued') thread.status = 'running';
  else {
    builder.endRound(round, (thread.status = 'completed'));
    if (reason.value === 'max_output_tokens' || reason.value === 'max_tokens') reportTokenLimit(builder, reason);
    else if (reason.value === 'content_filter') builder.marker(reason, 'refusal', 'Stopped by the content filter');
    else if (status === 'incomplete')
      builder.marker(reason, 'interruption', `Stopped early: ${oneLine(reason.string ?? 'no reason given', 60)}`);
    else for (const call of jsonCalls) checkArguments(builder, call);
  }
}

export function* readWholeResponse(builder: Builder, response: JsonDocument): Iterable<void> {
  const round = builder.round(response.ref, { noun: 'Response' });
  builder.pairing.allowsOrphans = true;
  const jsonCalls: Call[] = [];
  for (const item of response.items('output')) {
    const event = readItem(builder, item, false);
    if (event?.kind === 'call' && JSON_CALLS.has(typeOfItem(item.value) ?? '')) jsonCalls.push(event);
    yield;
  }
  endResponse(builder, round, response, { status: response.get('status').string, jsonCalls });
}
