import { oneLine } from '../../display/text';
import { AS_JSON } from '../../model/body';
import type { Builder } from '../../model/builder';
import type { Round, TraceEvent } from '../../model/events';
import type { Node } from '../../source/node';
import { stopReasonOf } from '../shared/stop-reason';
import type { MessagePart, OpenSpan } from './adapter';
import { partsOf } from './messages';
import type { Span } from './span';

export function noteFailure(builder: Builder, event: TraceEvent, span: Span, open: OpenSpan): void {
  const token = open.get('status') ?? open.get('name') ?? span.ref;
  builder.saw.failure(event.kind === 'round' ? 'request' : 'run', token, event, span.failure ?? undefined);
  if (span.failure) builder.marker(token, 'error', oneLine(span.failure));
}

/** One for each choice. They are a field of the span, or else inside its messages or the provider's whole response. */
function finishReasonsOf(open: OpenSpan, output: readonly MessagePart[]): Node[] {
  const field = open.get('finishReason');
  const stated = field?.string?.startsWith('[') ? field.via(AS_JSON) : field;
  if (stated) return Array.isArray(stated.value) ? stated.items() : [stated];
  const stopsIn = (parts: readonly MessagePart[]): Node[] =>
    parts.filter(({ type }) => type === 'stop').map(({ node }) => node);
  const stops = stopsIn(output);
  return stops.length > 0 ? stops : stopsIn(partsOf(open.get('output'), 'output'));
}

export function endRound(builder: Builder, round: Round, span: Span, open: OpenSpan, output: MessagePart[]): void {
  // The outermost span says how the run ended, and a request that failed may have been tried again.
  const { status } = builder.thread;
  const tokens = span.failure === null ? finishReasonsOf(open, output) : [];
  const token = tokens.find(({ string }) => stopReasonOf(string) !== 'finished') ?? tokens[0];
  const reason = span.failure === null ? stopReasonOf(token?.string) : 'failed';
  builder.turn.responseEnded(round, reason, token);
  builder.turn.stated(status);
  if (reason !== 'failed') builder.saw.failures.add(null);
  else if (token) builder.saw.failure('request', token, round);
  else noteFailure(builder, round, span, open);
  if (token && reason === 'refusal') builder.marker(token, 'refusal', 'Stopped by the content filter');
}
