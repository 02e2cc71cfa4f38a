import { oneLine } from '../../../display/text';
import type { Builder } from '../../../model/builder';
import type { Call, Round } from '../../../model/events';
import type { JsonDocument } from '../../../source/document';
import { failResponse, noteArguments, noteCallId, readOpenAiUsage, stopResponse } from '../openai-common';
import { JSON_CALLS } from './calls';
import { readItem, typeOfItem } from './items';

/** `response` is a whole body, or the copy of it in a stream's closing event. */
export function endResponse(
  builder: Builder,
  round: Round,
  response: JsonDocument,
  status: unknown,
  jsonCalls: Call[],
): void {
  if (round.model === null) builder.setModel(round, response.get('model').string);
  readOpenAiUsage(builder, round, response.get('usage'));
  if (response.get('tool_usage').at('image_gen', 'total_tokens').number)
    builder.trace.usageNotes.add('The tokens of generated images are billed apart, and are not counted.');
  const ids = new Map<string, Call>();
  for (const call of round.calls) if (!call.extra?.hosted) noteCallId(builder, ids, call);
  // An `error` event has told of it already.
  if (round.status === 'failed') return;

  const error = response.get('error');
  const reason = response.get('incomplete_details').at('reason');
  if (status === 'failed' || error.at('message').string)
    failResponse(builder, round, error.exists ? error : response.get('status'));
  else if (status === 'cancelled') builder.turn.responseEnded(round, 'interrupted', response.get('status'));
  else if (status === 'in_progress' || status === 'queued') builder.turn.working();
  else {
    builder.turn.ended('completed');
    if (stopResponse(builder, round, reason)) return;
    if (status !== 'incomplete') for (const call of jsonCalls) noteArguments(builder, call);
    else builder.marker(reason, 'interruption', `Stopped early: ${oneLine(reason.string ?? 'no reason given', 60)}`);
  }
}

export function* readWholeResponse(builder: Builder, response: JsonDocument): Iterable<void> {
  const round = builder.round(response.ref, { noun: 'Response' });
  builder.pairBy({ allowsOrphans: true });
  const jsonCalls: Call[] = [];
  for (const item of response.items('output')) {
    const event = readItem(builder, item, false);
    if (event?.kind === 'call' && JSON_CALLS.has(typeOfItem(item.value) ?? '')) jsonCalls.push(event);
    yield;
  }
  endResponse(builder, round, response, response.get('status').value, jsonCalls);
}
