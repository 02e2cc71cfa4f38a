import { isDeepStrictEqual } from 'node:util';
import { readBody } from '../../../model/body';
import type { Builder } from '../../../model/builder';
import { readableOf } from '../../../model/content';
import { alsoAt, type Call, type Round } from '../../../model/events';
import { IdMap } from '../../../model/id-index';
import { type Node, valueAt } from '../../../source/node';
import { readBlock, readUsage } from '../anthropic/blocks';
import { EARLY_STOPS } from '../anthropic/response';
import { markModelChange } from '../../shared/model-change';
import { type Fields, fieldsOf, isAgentCall } from './records';

/** The model of a message that the client wrote itself. */
const CLIENT_MODEL = '<synthetic>';

/** The assistant's side of one conversation: gathers the lines of each response into one round. */
export class Responses {
  /** When the model was last given something to answer. No request is logged, so this stands for its start. */
  requestAt: number | null = null;
  /** Ids of calls that were written again, whose results may be too. */
  readonly repeatedCalls = new Set<string>();
  private readonly rounds = new IdMap<Round>();
  private model: string | null = null;

  constructor(
    private readonly builder: Builder,
    private readonly agentStarted: (call: Call) => void,
  ) {}

  read(record: Node, message: Node, fields: Fields): void {
    const { builder } = this;
    const content = message.at('content');
    if (fields.model === CLIENT_MODEL || valueAt(record.value, 'isApiErrorMessage') === true)
      return this.readClientMessage(record, content);
    const round = this.roundOf(record, fields);
    if (content.string !== undefined) builder.text(content, content);
    for (const block of content.items()) this.readBlock(block, round);
    this.count(round, record, message);

    const { now } = builder.clock;
    const elapsedMs = now !== null && round.at !== null ? now - round.at : 0;
    if (round === builder.current && elapsedMs > (round.durationMs ?? 0)) {
      builder.clock.time(round, { durationMs: elapsedMs, basis: 'elapsed' });
    }
    const stop = fields.stop_reason;
    if (typeof stop === 'string' && round.outputIsLowerBound) this.finish(round, message.at('stop_reason'));
    if (round !== builder.current) return;
    // Some releases write no stop reason at all: there, a response that ends in text and calls nothing ends the turn.
    const isLast = stop ? stop !== 'tool_use' && stop !== 'pause_turn' : endsInText(content.value);
    builder.turn.responded(isLast && round.calls.every(({ extra }) => extra?.hosted));
  }

  private roundOf(record: Node, fields: Fields): Round {
    const { builder } = this;
    const id = fields.id ?? valueAt(record.value, 'requestId');
    const known = typeof id === 'string' ? this.rounds.get(id) : undefined;
    if (known) return known;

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
    builder.trace.unfinishedRounds++;
    return round;
  }

  private readBlock(block: Node, round: Round): void {
    const { builder } = this;
    const fields = fieldsOf(block.value);
    const isClaude = round.model?.includes('claude') ?? true;
    if (fields.type === 'text' && typeof fields.text === 'string' && !/\S/.test(fields.text)) {
      alsoAt(round, block.ref());
      return;
    }
    if (fields.type === 'tool_use' && typeof fields.id === 'string') {
      const earlier = builder.findCall(fields.id);
      if (earlier && repeatsCall(block, round, earlier)) {
        this.repeatedCalls.add(fields.id);
        alsoAt(earlier, block.ref());
        return;
      }
      // Other providers' models, behind a gateway, number their calls anew in each response.
      builder.pairBy({ uniqueIds: isClaude || fields.id.startsWith('toolu_') });
    }
    const event = readBlock(builder, block, 'assistant', undefined, round);
    if (event && isClaude && fields.type === 'thinking') builder.saw.signature(block, event, round);
    if (event?.kind === 'call' && isAgentCall(event)) this.agentStarted(event);
  }

  /** Every line repeats the usage, and the largest output count is the latest. */
  private count(round: Round, record: Node, message: Node): void {
    const usage = readUsage(this.builder, message.at('usage'));
    if ((usage.outputTokens ?? -1) <= (round.usage?.outputTokens ?? -1) && round.usage) return;
    const cost = valueAt(record.value, 'costUSD');
    if (typeof cost === 'number') usage.costUsd = cost;
    this.builder.setUsage(round, usage);
  }

  private finish(round: Round, stop: Node): void {
    round.outputIsLowerBound = false;
    this.builder.trace.unfinishedRounds--;
    if (stop.value === 'refusal') this.builder.marker(stop, 'refusal', 'The model declined to go on');
    this.builder.turn.responseEnded(round, EARLY_STOPS.get(stop.value)?.reason ?? 'finished', stop);
  }

  /** No request stands behind it, so it is no round and has no usage. */
  private readClientMessage(record: Node, content: Node): void {
    const { builder } = this;
    const { text } = readableOf(content.value);
    const flag = record.at('isApiErrorMessage').value;
    if (flag === true || (flag === undefined && (record.at('error').exists || text.startsWith('API Error')))) {
      const event = builder.marker(record, 'error', 'API error', content);
      const token = content.string === undefined ? content.at(0, 'text') : content;
      builder.saw.failure('request', token, event, text);
      builder.turn.movedOn(event);
      builder.clock.markWork(builder.clock.now);
      builder.turn.ended('failed');
    } else if (text === 'No response requested.') builder.note(record, 'No response requested', content);
    else if (content.string !== undefined) builder.text(record, content);
    else for (const block of content.items()) readBlock(builder, block, 'assistant', undefined, null);
  }
}

function endsInText(content: unknown): boolean {
  const text = Array.isArray(content) ? valueAt(content.at(-1), 'text') : content;
  return typeof text === 'string' && /\S/.test(text);
}

/** Whether a `tool_use` block that has the id of `call` is that call, written again as part of the same response. */
function repeatsCall(block: Node, round: Round, call: Call): boolean {
  const isSameTool = call.round === round && call.name === block.at('name').string;
  return isSameTool && isDeepStrictEqual(block.at('input').value, readBody(call.input));
}
