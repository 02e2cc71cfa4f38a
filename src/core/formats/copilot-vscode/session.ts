import * as z from 'zod';
import { oneLine } from '../../display/text';
import { formatDuration } from '../../display/units';
import type { Builder } from '../../model/builder';
import { epochMs } from '../../model/clock';
import type { Round } from '../../model/events';
import type { TraceStatus } from '../../model/values';
import { isObject, Node } from '../../source/node';
import { endInFailure } from '../shared/failure';
import { markModelChange } from '../shared/model-change';
import { describeSession } from '../shared/session-facts';
import { tokens, validate, validateOrShow } from '../shared/validate';
import { readParts } from './parts';
import { RoundsReader, tellsAnything } from './rounds';
import { nodeOf, type Stored } from './stored';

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

    const rounds = this.readResponse(request);
    this.readUsage(request, rounds);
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

  private readResponse(request: Stored): Round[] {
    const { builder } = this;
    const metadata = request.at('result', 'metadata');
    const model = request.at('modelId').string?.replace(/^copilot\//, '');
    const parts = request.at('response').items().map(nodeOf);
    const stored = metadata.at('toolCallRounds').items();
    let rounds: Round[] = [];
    if (tellsAnything(stored)) {
      rounds = new RoundsReader(builder, metadata.at('toolCallResults'), parts).read(stored, model);
    } else if (parts.length > 0 || request.at('result').exists) {
      rounds = [builder.round(request.at('response').ref(), { model })];
      readParts(builder, parts);
    }
    const summary = nodeOf(metadata.at('summary', 'text'));
    if (summary.string) builder.marker(summary, 'compaction', 'Conversation summarised', summary);
    return rounds;
  }

  private readUsage(request: Stored, rounds: readonly Round[]): void {
    const { builder } = this;
    const { trace } = builder;
    const count = (stored: Stored): number | null => validate(builder, nodeOf(stored), tokens, 'token count') ?? null;
    const total = count(request.at('completionTokens'));
    const lastOutput = total === null ? count(request.at('result', 'usage', 'completionTokens')) : null;
    const lastInput = count(request.at('promptTokens')) ?? count(request.at('result', 'usage', 'promptTokens'));
    const last = rounds.at(-1);
    const isSingle = rounds.length === 1 && last?.calls.length === 0;
    const ofLast = { inputTokens: lastInput, outputTokens: isSingle ? (total ?? lastOutput) : lastOutput };
    if (!last) builder.addUsage(ofLast);
    else if ((ofLast.inputTokens ?? ofLast.outputTokens) !== null) builder.setUsage(last, ofLast);
    if (!isSingle) builder.addUsage({ outputTokens: total });

    if (total !== null) trace.usageNotes.add('Output is the sum of the totals that the requests state.');
    if (isSingle || (lastInput ?? lastOutput) === null) return;
    trace.usageIsLowerBound = true;
    trace.usageNotes.add("Some counts are those of a request's last round only; its earlier rounds are not recorded.");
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
    // A round that asked for tools had ended well: what went wrong came after it.
    if (last?.calls.length === 0) builder.turn.responseEnded(last, status);
    const reason = nodeOf(request.at('result', 'errorDetails', 'message'));
    const state = request.at(request.at('modelState').exists ? 'modelState' : 'isCanceled');
    const origin = reason.exists ? reason : state.ref();
    if (status === 'interrupted') builder.marker(origin, 'interruption', 'Cancelled');
    else endInFailure(builder, 'request', origin, 'The request failed', reason);
  }
}
