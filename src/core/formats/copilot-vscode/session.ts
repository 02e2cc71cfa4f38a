import * as z from 'zod';
import { oneLine } from '../../display/text';
import { formatDuration } from '../../display/units';
import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import type { Round } from '../../model/events';
import type { StopReason, TraceStatus } from '../../model/values';
import { isObject, Node } from '../../source/node';
import { endInFailure } from '../shared/failure';
import { markModelChange } from '../shared/model-change';
import { describeSession } from '../shared/session-facts';
import { validateOrShow } from '../shared/validate';
import { readNotice, readParts } from './parts';
import { RoundsReader, tellsAnything } from './rounds';
import { nodeOf, type Stored } from './stored';
import { readUsage } from './usage';

const LATEST_VERSION = 3;
const FIELDS = { sessionId: 'Session', responderUsername: 'Agent', initialLocation: 'Opened in' };
/** By `modelState.value`. The last is a wait for the person's input. */
const STATES: TraceStatus[] = ['running', 'completed', 'interrupted', 'failed', 'running'];
const requestSchema = z.object({});

export function isRequest(value: unknown): boolean {
  return isObject(value) && 'requestId' in value && ('variableData' in value || 'modelState' in value);
}

export function isSession(value: unknown): boolean {
  if (!isObject(value) || !Array.isArray(value.requests)) return false;
  return typeof value.responderUsername === 'string' || value.requests.some(isRequest);
}

function statusOf(request: Stored): TraceStatus {
  const error = request.at('result', 'errorDetails');
  const isCanceled = nodeOf(request.at('isCanceled')).value === true || error.at('code').string === 'canceled';
  const state = STATES[request.at('modelState', 'value').number ?? -1];
  if (isCanceled || state === 'interrupted' || error.at('message').string === 'Canceled') return 'interrupted';
  if (error.exists) return 'failed';
  if (state) return state;
  return request.at('result').exists || request.at('isCanceled').exists ? 'completed' : 'unknown';
}

function stopOf(error: Stored): StopReason {
  if (nodeOf(error.at('responseIsFiltered')).value === true) return 'refusal';
  const isCut = error.at('code').string === 'length' || error.at('message').string?.includes('hit the length limit');
  return isCut ? 'token-limit' : 'failed';
}

/** With "auto", the service picks the model. */
function modelOf(request: Stored): string | undefined {
  const chosen = request.at('modelId').string?.replace(/^copilot\//, '');
  if (chosen !== 'auto') return chosen;
  return (
    request.at('modelTotals', 0, 'model').string ?? request.at('result', 'metadata', 'resolvedModel').string ?? chosen
  );
}

/** Newer versions keep every summary of a request, and older ones its last. */
function summariesOf(metadata: Stored): Stored[] {
  const summaries = metadata.at('summaries').items();
  return (summaries.length > 0 ? summaries : [metadata.at('summary')]).filter((summary) => summary.at('text').string);
}

/** Reads a chat's requests: each is what the person asked and all that the agent did about it. */
export class SessionReader {
  private model: string | undefined;

  constructor(private readonly builder: Builder) {}

  describe(field: (key: string) => Stored): void {
    const { builder } = this;
    const title = field('customTitle').string ?? field('computedTitle').string;
    if (title) builder.trace.title = oneLine(title);
    describeSession(builder.trace, { at: (key) => nodeOf(field(String(key))) }, FIELDS);
    builder.saw.version(field('version').ref(), field('version').number, LATEST_VERSION);
  }

  request(request: Stored): void {
    const { builder } = this;
    if (request instanceof Node && !validateOrShow(builder, request, requestSchema, 'request')) return;
    const startedAt = (builder.clock.now = epochMs(request.at('timestamp').number));
    const model = request.at('modelId');
    markModelChange(builder, model.ref(), this.model, model.string);
    this.model = model.string ?? this.model;
    this.readPrompt(request);

    const summaries = summariesOf(request.at('result', 'metadata'));
    const rounds = this.readResponse(request, summaries);
    readUsage(builder, request, rounds, summaries);
    this.readTime(request, rounds, startedAt);
    this.readOutcome(request, rounds.at(-1));
  }

  private readPrompt(request: Stored): void {
    const { builder } = this;
    const message = request.at('message');
    const text = nodeOf(message.string === undefined ? message.at('text') : message);
    const origin = message.exists ? message.ref() : request.ref();
    if (nodeOf(request.at('isSystemInitiated')).value === true) builder.marker(origin, 'notification', 'Notice', text);
    else builder.user(origin, text);
    const variables = request.at('variableData', 'variables');
    if (variables.items().length > 0) builder.note(variables.ref(), 'Attached context');
    const rendered = nodeOf(request.at('result', 'metadata', 'renderedUserMessage'));
    if (rendered.items().length > 0) builder.note(rendered, 'Prompt as sent', rendered);
  }

  private readResponse(request: Stored, summaries: Stored[]): Round[] {
    const { builder } = this;
    const metadata = request.at('result', 'metadata');
    const model = modelOf(request);
    const parts = request.at('response').items().map(nodeOf);
    const stored = metadata.at('toolCallRounds').items();
    let rounds: Round[] = [];
    const unshown = new Set(summaries);
    const showSummaries = (isDue: (summary: Stored) => boolean): void => {
      for (const summary of [...unshown].filter(isDue)) {
        const text = nodeOf(summary.at('text'));
        builder.marker(text, 'compaction', 'Conversation summarised', text);
        unshown.delete(summary);
      }
    };
    if (tellsAnything(stored)) {
      const reader = new RoundsReader(builder, metadata.at('toolCallResults'), parts);
      rounds = reader.read(stored, model, (id) =>
        showSummaries((summary) => summary.at('toolCallRoundId').string === id),
      );
      for (const part of parts) readNotice(builder, part);
    } else if (parts.length > 0 || request.at('result').exists) {
      rounds = [builder.round(request.at('response').ref(), { model })];
      readParts(builder, parts);
    }
    showSummaries(() => true);
    const limit = nodeOf(metadata.at('maxToolCallsExceeded'));
    if (limit.value === true) builder.marker(limit, 'info', 'Stopped at the limit of tool calls');
    return rounds;
  }

  /** Only the whole request is timed, so a round has a duration only where it was all that the request did. */
  private readTime(request: Stored, rounds: readonly Round[], startedAt: number | null): void {
    const { builder } = this;
    const elapsed = request.at('result', 'timings', 'totalElapsed');
    const durationMs = elapsed.number ?? request.at('elapsedMs').number ?? null;
    const [only] = rounds;
    if (only?.calls.length === 0 && rounds.length === 1) {
      builder.clock.time(only, { at: startedAt, durationMs, basis: 'measured', ref: elapsed.ref() });
    }
    const isTimed = durationMs !== null && durationMs >= 0;
    builder.clock.now = isTimed && startedAt !== null ? startedAt + durationMs : null;
    builder.clock.markWork(builder.clock.now);
    builder.note(request.ref(), isTimed ? `Request took ${formatDuration(durationMs)}` : 'Request');
  }

  private readOutcome(request: Stored, last: Round | undefined): void {
    const { builder } = this;
    const status = statusOf(request);
    builder.turn.stated(status);
    builder.saw.failures.add(null);
    if (status !== 'interrupted' && status !== 'failed') return;
    const stop = status === 'failed' ? stopOf(request.at('result', 'errorDetails')) : status;
    const reason = nodeOf(request.at('result', 'errorDetails', 'message'));
    // A round that asked for tools had ended well: what went wrong came after it.
    const hit = last?.calls.length === 0 ? last : undefined;
    if (hit) builder.turn.responseEnded(hit, stop, stop === status ? undefined : reason);
    const state = request.at(request.at('modelState').exists ? 'modelState' : 'isCanceled');
    const origin = reason.exists ? reason : state.ref();
    if (status === 'interrupted') builder.marker(origin, 'interruption', 'Cancelled');
    else if (hit && stop === 'token-limit') builder.marker(origin, 'error', 'The response was cut short', reason);
    else endInFailure(builder, 'request', origin, 'The request failed', reason, stop);
  }
}
