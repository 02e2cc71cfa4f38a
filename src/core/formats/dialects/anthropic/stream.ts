// Assembles the events of Anthropic's streaming API, from a capture or from a test's script.
import * as z from 'zod';
import { oneLine } from '../../../display/text';
import type { Builder } from '../../../model/builder';
import { alsoAt, type Round } from '../../../model/events';
import type { StopReason } from '../../../model/values';
import { isLoss } from '../../../source/damage';
import { isObject, type Node, refAt } from '../../../source/node';
import type { BlockOptions } from './blocks';
import { callerOf, readProviderError, ResponseReader } from './response';
import { StreamBlocks } from './stream-blocks';
import { validate, validateOrShow } from '../../shared/validate';

const startSchema = z.object({ message: z.object({}) });
const index = z.int().nonnegative();
const BLOCK_FRAMES = {
  content_block_start: z.object({ index, content_block: z.object({ type: z.string() }) }),
  content_block_delta: z.object({ index, delta: z.object({}) }),
  content_block_stop: z.object({ index }),
};

interface OpenResponse {
  reader: ResponseReader;
  blocks: StreamBlocks;
  hasStopReason: boolean;
}

/** Is fed one event at a time, and keeps the model right after each. */
export class AnthropicStream {
  private open: OpenResponse | null = null;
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
    return this.open?.reader.round ?? null;
  }

  event(frame: Node): void {
    const { builder } = this;
    this.noticeDamage();
    const type = frame.at('type').string;
    const isLateStop = type === 'message_stop' && this.isStopOwed && !this.open?.hasStopReason;
    this.isStopOwed = type === 'message_start' && Boolean(this.open?.hasStopReason);
    switch (type) {
      case 'message_start':
        this.start(frame);
        break;
      case 'content_block_start':
      case 'content_block_delta':
      case 'content_block_stop':
        this.blockFrame(frame, type);
        break;
      case 'message_delta':
        this.messageDelta(frame);
        break;
      case 'message_stop':
        if (isLateStop) builder.note(frame, 'Late message_stop');
        else this.stop(frame);
        break;
      case 'error':
        readProviderError(builder, frame, frame.at('error'));
        this.end('failed');
        builder.turn.ended('failed');
        break;
      default:
        if (type === 'ping' && builder.current) alsoAt(builder.current, frame.ref());
        else builder.note(frame, oneLine(type ?? 'Record', 60));
        if (type === undefined && !isObject(frame.value)) this.noteLoss();
    }
  }

  /** Ends the open response, if there is one. */
  end(reason: StopReason): void {
    if (!this.open) return;
    const { reader, blocks } = this.open;
    this.open = null;
    this.followsLoss = false;
    blocks.end(reason === 'finished');
    this.builder.turn.responseEnded(reader.round, reason);
  }

  /** Ends the open response where it is certain that no more of it will come. */
  cutOff(): void {
    this.noticeDamage();
    const { open } = this;
    if (!open) return;
    const { round } = open.reader;
    if (!open.blocks.hasLoss) {
      const message = `${round.label} ${round.number} has no message_stop and no error, so a client can't tell that it is whole.`;
      this.builder.streamFault('stream-incomplete', refAt(round.ref, 'type'), message, { event: round });
    }
    this.end(open.hasStopReason ? 'finished' : 'cut-off');
  }

  private noticeDamage(): void {
    const { damage } = this.builder.trace;
    for (let found; (found = damage[this.damageSeen]); this.damageSeen++) if (isLoss(found)) this.noteLoss();
  }

  private noteLoss(): void {
    if (this.open) this.open.blocks.hasLoss = true;
    else this.followsLoss = true;
  }

  private begin(frame: Node): OpenResponse {
    const { builder } = this;
    const model = frame.at('message', 'model').string;
    // A response that only relays a call made by the provider's running code belongs beside that call.
    builder.host = callerOf(builder, frame.at('message', 'content', 0));
    const round = builder.round(frame, { model, noun: 'Response', streamed: true });
    builder.host = null;
    const reader = new ResponseReader(builder, round, this.options);
    // A capture doesn't say that it is still running: it may just as well have been cut off.
    builder.turn.stated('unknown');
    this.followsLoss = false;
    return (this.open = { reader, blocks: new StreamBlocks(builder, reader), hasStopReason: false });
  }

  private start(frame: Node): void {
    const { builder } = this;
    const overtaken = this.open && !this.open.hasStopReason && !this.open.blocks.hasLoss ? this.openRound : null;
    if (overtaken) this.end('cut-off');
    else this.cutOff();

    const open = this.begin(frame);
    const { reader } = open;
    if (overtaken) {
      const message = `A new message starts while response ${overtaken.number} is still open, so a client would mix the two; a retry may have been spliced in.`;
      const related = [{ ref: refAt(overtaken.ref, 'type'), message: 'The open response', event: overtaken }];
      builder.streamFault('stream-order', frame.at('type'), message, { event: reader.round, related });
    }
    validate(builder, frame, startSchema, 'message_start event', reader.round);
    reader.usage(frame.at('message', 'usage'));
    for (const block of frame.at('message', 'content').items()) reader.block(block);
    this.readStopReason(open, frame.at('message', 'stop_reason'));
  }

  /** Frames outside a response get one of their own, so that they are still merged and shown. */
  private responseFor(frame: Node): OpenResponse {
    if (this.open) return this.open;
    const { followsLoss } = this;
    const open = this.begin(frame);
    open.blocks.hasLoss = true;
    if (!followsLoss) {
      const message = `This ${frame.at('type').string ?? 'event'} has no message_start before it, so a client can't assemble the response.`;
      this.builder.streamFault('stream-order', frame.at('type'), message, { event: open.reader.round });
    }
    return open;
  }

  private blockFrame(frame: Node, type: keyof typeof BLOCK_FRAMES): void {
    const fields = validateOrShow<{ index: number }>(this.builder, frame, BLOCK_FRAMES[type], `${type} event`);
    if (!fields) {
      this.noteLoss();
      return;
    }
    const { blocks } = this.responseFor(frame);
    if (type === 'content_block_start') blocks.start(frame, fields.index);
    else if (type === 'content_block_delta') blocks.delta(frame, fields.index);
    else blocks.stop(frame, fields.index);
  }

  private messageDelta(frame: Node): void {
    const open = this.responseFor(frame);
    alsoAt(open.reader.round, frame.ref());
    open.reader.usage(frame.at('usage'));
    this.readStopReason(open, frame.at('delta', 'stop_reason'));
  }

  private readStopReason(open: OpenResponse, reason: Node): void {
    if (!reason.string || open.hasStopReason) return;
    open.hasStopReason = true;
    open.blocks.end(open.reader.stop(reason));
  }

  private stop(frame: Node): void {
    const { builder } = this;
    // Gateways send one after an error, or two in a row; no client minds.
    const round = this.openRound ?? builder.current;
    if (round) alsoAt(round, frame.ref());
    else builder.note(frame, 'message_stop');
    if (!this.open) return;
    this.end('finished');
    builder.turn.ended('completed');
  }
}
