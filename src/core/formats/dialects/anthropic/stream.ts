// Assembles the events of Anthropic's streaming API, from a capture or from a test's script.
import * as z from 'zod';
import { oneLine } from '../../../display/text';
import type { Builder } from '../../../model/builder';
import type { Round } from '../../../model/events';
import type { StopReason } from '../../../model/values';
import { isLoss } from '../../../source/damage';
import { isObject, type Node, refAt } from '../../../source/node';
import type { BlockOptions } from './blocks';
import { callerOf, readProviderError } from './response';
import { StreamedResponse } from './streamed-response';
import { validate, validateOrShow } from '../../shared/validate';

const startSchema = z.object({ message: z.object({}) });
const index = z.int().nonnegative();
const BLOCK_FRAMES = new Map<unknown, [z.ZodType<{ index: number }>, 'startBlock' | 'addDelta' | 'stopBlock']>([
  ['content_block_start', [z.object({ index, content_block: z.object({ type: z.string() }) }), 'startBlock']],
  ['content_block_delta', [z.object({ index, delta: z.object({}) }), 'addDelta']],
  ['content_block_stop', [z.object({ index }), 'stopBlock']],
]);

/** Is fed one event at a time, and keeps the model right after each. */
export class AnthropicStream {
  private open: StreamedResponse | null = null;
  private damageSeen: number;
  private followsLoss = false;
  /** The last event started a response while the one before still lacked its message_stop. */
  private isStopOwed = false;

  constructor(
    private readonly builder: Builder,
    private readonly options: BlockOptions,
  ) {
    this.damageSeen = builder.trace.damage.length;
  }

  /** The response that has had no closing event. */
  get openRound(): Round | null {
    return this.open?.round ?? null;
  }

  event(frame: Node): void {
    const { builder } = this;
    this.noticeDamage();
    const type = frame.at('type').string;
    const isLateStop = type === 'message_stop' && this.isStopOwed && !this.open?.stopReason;
    this.isStopOwed = type === 'message_start' && Boolean(this.open?.stopReason);
    const blockFrame = BLOCK_FRAMES.get(type);
    if (blockFrame) {
      const [schema, method] = blockFrame;
      const fields = validateOrShow(builder, frame, schema, `${type ?? ''} event`);
      if (fields) this.responseFor(frame)[method](frame, fields.index);
      else this.noteLoss();
    } else if (type === 'message_start') this.start(frame);
    else if (type === 'message_delta') this.messageDelta(frame);
    else if (isLateStop) builder.note(frame, 'Late message_stop');
    else if (type === 'message_stop') this.stop(frame);
    else if (type === 'ping' && builder.current) builder.current.alsoAt(frame.ref());
    else if (type === 'error') {
      readProviderError(builder, frame, frame.at('error'));
      this.end('failed');
      builder.turn.ended('failed');
    } else {
      builder.unknown(frame, oneLine(type ?? 'Record', 60));
      if (!isObject(frame.value)) this.noteLoss();
    }
  }

  /** Ends the open response, if there is one. */
  end(reason: StopReason): void {
    if (!this.open) return;
    this.open.judgeCalls(reason === 'finished');
    this.builder.turn.responseEnded(this.open.round, reason);
    this.open = null;
    this.followsLoss = false;
  }

  /** Ends the open response where it is certain that no more of it will come. */
  cutOff(): void {
    this.noticeDamage();
    const { open } = this;
    if (!open) return;
    const { round } = open;
    if (!open.hasLoss) {
      const message = `${round.label} ${round.number} has no message_stop and no error, so a client can't tell that it is whole.`;
      this.builder.streamFault('stream-incomplete', refAt(round.ref, 'type'), message, { event: round });
    }
    this.end(open.stopReason ?? 'cut-off');
  }

  private noticeDamage(): void {
    const { damage } = this.builder.trace;
    for (let found; (found = damage[this.damageSeen]); this.damageSeen++) if (isLoss(found)) this.noteLoss();
  }

  private noteLoss(): void {
    if (this.open) this.open.hasLoss = true;
    else this.followsLoss = true;
  }

  private begin(frame: Node): StreamedResponse {
    const { builder } = this;
    const model = frame.at('message', 'model').string;
    // A response that only relays a call made by the provider's running code belongs beside that call.
    builder.host = callerOf(builder, frame.at('message', 'content', 0));
    const round = builder.round(frame, { model, noun: 'Response', streamed: true });
    builder.host = null;
    // A capture doesn't say that it is still running: it may just as well have been cut off.
    builder.turn.stated('unknown');
    this.followsLoss = false;
    return (this.open = new StreamedResponse(builder, round, this.options));
  }

  private start(frame: Node): void {
    const { builder } = this;
    const overtaken = this.open && !this.open.stopReason && !this.open.hasLoss ? this.openRound : null;
    if (overtaken) this.end('cut-off');
    else this.cutOff();

    const open = this.begin(frame);
    if (overtaken) {
      const message = `A new message starts while response ${overtaken.number} is still open, so a client would mix the two; a retry may have been spliced in.`;
      const related = [{ ref: refAt(overtaken.ref, 'type'), message: 'The open response', event: overtaken }];
      builder.streamFault('stream-order', frame.at('type'), message, { event: open.round, related });
    }
    validate(builder, frame, startSchema, 'message_start event', open.round);
    open.usage(frame.at('message', 'usage'));
    for (const block of frame.at('message', 'content').items()) open.block(block);
    open.readStopReason(frame.at('message'));
  }

  /** Frames outside a response get one of their own, so that they are still merged and shown. */
  private responseFor(frame: Node): StreamedResponse {
    if (this.open) return this.open;
    const { followsLoss } = this;
    const open = this.begin(frame);
    open.hasLoss = true;
    if (!followsLoss) {
      const message = `This ${frame.at('type').string ?? 'event'} has no message_start before it, so a client can't assemble the response.`;
      this.builder.streamFault('stream-order', frame.at('type'), message, { event: open.round });
    }
    return open;
  }

  private messageDelta(frame: Node): void {
    const open = this.responseFor(frame);
    open.round.alsoAt(frame.ref());
    open.usage(frame.at('usage'));
    open.readStopReason(frame.at('delta'));
  }

  private stop(frame: Node): void {
    const { builder } = this;
    // Gateways send one after an error, or two in a row; no client minds.
    const round = this.openRound ?? builder.current;
    if (round) round.alsoAt(frame.ref());
    else builder.note(frame, 'message_stop');
    if (!this.open) return;
    this.end(this.open.stopReason ?? 'finished');
    if (round?.status === 'completed') builder.turn.ended('completed');
  }
}
