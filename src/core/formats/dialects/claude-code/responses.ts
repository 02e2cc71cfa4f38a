import { isDeepStrictEqual } from 'node:util';
import { readBody } from '../../../model/body';
import type { Builder } from '../../../model/builder';
import { readableOf } from '../../../model/content';
import type { Call, Round } from '../../../model/events';
import { IdMap } from '../../../model/id-index';
import { type Node, valueAt } from '../../../source/node';
import { isSideStep, readBlock, readUsage } from '../anthropic/blocks';
import { readStop } from '../anthropic/stop';
import { markModelChange } from '../../shared/model-change';
import { numberOf } from '../../../source/json';
import { type Fields, fieldsOf } from './records';

/** The model of a message that the client wrote itself. */
const CLIENT_MODEL = '<synthetic>';
const RANDOM_ID = /[\da-f]{16}/;
const UNFINISHED_TURN = new Set<unknown>(['tool_use', 'pause_turn', 'compaction']);

/** The assistant's side of one conversation: gathers the lines of each response into one round. */
export class Responses {
  /** When the model was last given something to answer. No request is logged, so this stands for its start. */
  requestAt: number | null = null;
  /** Ids of calls that were written again, whose results may be too. */
  readonly repeatedCalls = new Set<string>();
  private readonly rounds = new IdMap<Round>();
  /** How many of a round's advisor and compaction steps are counted. */
  private readonly sideSteps = new Map<Round, number>();
  private model: string | null = null;
  private lastRecordId: unknown;
  /** The response that the raw events on the stream are about. */
  private streamedId: string | undefined;

  constructor(
    private readonly builder: Builder,
    private readonly called: (call: Call) => void,
  ) {}

  /** `fields` are the message's, and `envelope` the record's. */
  read(record: Node, envelope: Fields, fields: Fields): void {
    const { builder } = this;
    const message = record.at('message');
    const content = message.at('content');
    const { supersedes, uuid } = envelope;
    // The client dropped the last response and asked again, so its calls are due no result.
    if (builder.current && Array.isArray(supersedes) && supersedes.includes(this.lastRecordId))
      builder.turn.responseEnded(builder.current, 'retried');
    if (fields.model === CLIENT_MODEL || envelope.isApiErrorMessage === true)
      return this.readClientMessage(record, content);
    const round = this.roundOf(record, fields);
    if (content.string !== undefined) builder.text(content, content);
    for (const block of content.items()) this.readBlock(block, round);
    this.count(round, message.at('usage'), envelope.costUSD);

    const { now } = builder.clock;
    const elapsedMs = now !== null && round.at !== null ? now - round.at : 0;
    if (round === builder.current && elapsedMs > (round.durationMs ?? 0)) {
      builder.clock.time(round, { durationMs: elapsedMs, basis: 'elapsed' });
    }
    const stop = fields.stop_reason;
    if (typeof stop === 'string') this.finish(round, message);
    if (round !== builder.current) return;
    this.lastRecordId = uuid;
    if (envelope.aborted === true || envelope.isAbortedMidStream === true)
      builder.turn.responseEnded(round, 'interrupted');
    else if (typeof envelope.error === 'string') this.fail(record, content);
    else if (round.status === 'completed') {
      // Some releases write no stop reason at all: there, a response that ends in text and calls nothing ends the turn.
      const isLast = stop ? !UNFINISHED_TURN.has(stop) : endsInText(content.value);
      builder.turn.responded(isLast && round.calls.every(({ extra }) => extra?.hosted));
    }
  }

  /** The provider's own events repeat the messages, except that they have the stop reason and the final count. */
  readEvent(event: Node): void {
    const type = event.at('type').value;
    if (type === 'message_start') this.streamedId = event.at('message', 'id').string;
    const round = type === 'message_delta' && this.streamedId ? this.rounds.get(this.streamedId) : undefined;
    if (!round) return;
    this.count(round, event.at('usage'));
    if (event.at('delta', 'stop_reason').string) this.finish(round, event.at('delta'));
  }

  /** The stop reason of the latest response, where only the run's result gives it. */
  readLastStop(result: Node): void {
    const { current } = this.builder;
    if (current?.outputIsLowerBound && result.at('stop_reason').string) this.end(current, result);
  }

  private roundOf(record: Node, fields: Fields): Round {
    const { builder } = this;
    const id = fields.id ?? valueAt(record.value, 'requestId');
    const known = typeof id === 'string' ? this.rounds.get(id) : undefined;
    if (known) return known;
    const continued = this.continuedBy(record);
    if (continued) return continued;

    const model = typeof fields.model === 'string' ? fields.model : null;
    markModelChange(builder, record.at('message', 'model'), this.model, model);
    const round = builder.round(record, { model });
    this.model = round.model ?? this.model;
    if (typeof id === 'string' && id) this.rounds.set(id, round);
    if (round.at !== null && this.requestAt !== null && this.requestAt <= round.at) round.at = this.requestAt;
    this.requestAt = null;
    builder.turn.movedOn(round);
    builder.saw.failures.add(null);
    round.outputIsLowerBound = true;
    builder.thread.unfinishedRounds++;
    return round;
  }

  /** iFlow, which writes these records too, gives each line of a response a new id, and repeats the last call in it. */
  private continuedBy(record: Node): Round | null {
    const { current, turn } = this.builder;
    if (!current?.model || current.model.includes('claude') || !turn.hasOpenCalls) return null;
    const first = record
      .at('message', 'content')
      .items()
      .find((block) => block.at('type').value === 'tool_use');
    const call = this.builder.findCall(first?.at('id').string);
    return first && call?.round === current && !call.resultRef && repeatsCall(first, call) ? current : null;
  }

  private readBlock(block: Node, round: Round): void {
    const { builder } = this;
    const fields = fieldsOf(block.value);
    const isClaude = round.model?.includes('claude') ?? true;
    if (fields.type === 'text' && typeof fields.text === 'string' && !/\S/.test(fields.text)) {
      round.alsoAt(block.ref());
      return;
    }
    if (fields.type === 'tool_use' && typeof fields.id === 'string') {
      const earlier = builder.findCall(fields.id);
      // iFlow may repeat a call in the next response too. A random id is never that of another call.
      const mayRepeat = earlier?.round === round || (!isClaude && RANDOM_ID.test(fields.id));
      if (earlier && mayRepeat && repeatsCall(block, earlier)) {
        this.repeatedCalls.add(fields.id);
        earlier.alsoAt(block.ref());
        return;
      }
      // Other providers' models, behind a gateway, number their calls anew in each response.
      builder.pairBy({ uniqueIds: isClaude || fields.id.startsWith('toolu_') });
    }
    const event = readBlock(builder, block, 'assistant', undefined, round);
    if (event && isClaude && fields.type === 'thinking') builder.saw.signature(block, event, round);
    if (event?.kind === 'call') this.called(event);
  }

  /** Every line repeats the usage, and the largest output count is the latest. */
  private count(round: Round, node: Node, cost?: unknown): void {
    const { builder } = this;
    if (valueAt(node.value, 'iterations', 0))
      this.countSideSteps(round, node.at('iterations').items().filter(isSideStep));
    const usage = readUsage(builder, node);
    if ((usage.outputTokens ?? -1) <= (round.usage?.outputTokens ?? -1) && round.usage) return;
    // Some gateways write zeros where they have no counts; no real request is free of input.
    if (usage.inputTokens === 0 && usage.outputTokens === 0 && !usage.cacheReadTokens && !usage.cacheWriteTokens)
      return;
    usage.costUsd = numberOf(cost);
    builder.setUsage(round, usage);
  }

  /** They are kept out of the round, whose input stands for the size of its context. */
  private countSideSteps(round: Round, steps: Node[]): void {
    const { builder } = this;
    for (const step of steps.slice(this.sideSteps.get(round))) {
      builder.addUsage(readUsage(builder, step));
      const model = step.at('model').string;
      if (model) builder.trace.models.add(model);
      builder.trace.usageNotes.add(
        "The totals include the provider's advisor and compaction steps, which are in no round.",
      );
      this.sideSteps.set(round, steps.length);
    }
  }

  /** `holder` has the stop reason, which makes the token count final. */
  private finish(round: Round, holder: Node): void {
    if (!round.outputIsLowerBound) return;
    round.outputIsLowerBound = false;
    this.builder.thread.unfinishedRounds--;
    this.end(round, holder);
  }

  private end(round: Round, holder: Node): void {
    const { turn } = this.builder;
    const reason = readStop(this.builder, round, holder.at('stop_reason'), holder.at('stop_details'));
    turn.responseEnded(round, reason);
    if (reason === 'refusal') turn.callsNeverRan(round.calls);
  }

  private fail(record: Node, content: Node): void {
    const { builder } = this;
    const event = builder.marker(record, 'error', 'API error', content);
    const token = content.string === undefined ? content.at(0, 'text') : content;
    const code = record.at('error').string;
    builder.saw.failure('request', token, event, readableOf(content.value).text, code === 'unknown' ? undefined : code);
    builder.turn.movedOn(event);
    builder.clock.markWork(builder.clock.now);
    builder.turn.ended('failed');
  }

  /** No request stands behind it, so it is no round and has no usage. */
  private readClientMessage(record: Node, content: Node): void {
    const { builder } = this;
    const { text } = readableOf(content.value);
    const flag = record.at('isApiErrorMessage').value;
    if (flag === true || (flag === undefined && (record.at('error').exists || text.startsWith('API Error'))))
      this.fail(record, content);
    else if (text === 'No response requested.') builder.note(record, 'No response requested', content);
    else if (content.string !== undefined) builder.text(record, content);
    else for (const block of content.items()) readBlock(builder, block, 'assistant', undefined, null);
  }
}

function endsInText(content: unknown): boolean {
  const text = Array.isArray(content) ? valueAt(content.at(-1), 'text') : content;
  return typeof text === 'string' && /\S/.test(text);
}

/** Whether a `tool_use` block that has the id of `call` also has its tool and arguments. */
function repeatsCall(block: Node, call: Call): boolean {
  return call.name === block.at('name').string && isDeepStrictEqual(block.at('input').value, readBody(call.input));
}
