import { oneLine } from '../../../display/text';
import { isJson } from '../../../model/body';
import type { TraceEvent } from '../../../model/events';
import type { Related } from '../../../model/facts';
import type { StopReason } from '../../../model/values';
import { asString, type Node, type Ref, refAt } from '../../../source/node';
import { ResponseReader } from './response';
import { readStop } from './stop';

type Family = 'text' | 'thinking' | 'tool_use' | 'compaction';

/** For each kind of delta: the blocks that take it, and the field with its fragment if it has one. */
const DELTAS = new Map<unknown, { family: Family; field?: string }>([
  ['text_delta', { family: 'text', field: 'text' }],
  ['citations_delta', { family: 'text' }],
  ['thinking_delta', { family: 'thinking', field: 'thinking' }],
  ['signature_delta', { family: 'thinking' }],
  ['reasoning_state_delta', { family: 'thinking' }],
  ['input_json_delta', { family: 'tool_use', field: 'partial_json' }],
  ['compaction_delta', { family: 'compaction' }],
]);

interface Block {
  /** Null for a type that is not known here, which may take any delta. */
  family: Family | 'whole' | null;
  event: TraceEvent | null;
  start: Ref;
  stop: Ref | null;
  /** A call's arguments, held only until the response ends. */
  json: string;
  lastFragment: Ref | null;
  isReported: boolean;
}

function familyOf(type = ''): Block['family'] {
  if (type === 'text' || type === 'thinking' || type === 'compaction') return type;
  if (type.endsWith('tool_use')) return 'tool_use';
  return type.endsWith('tool_result') || type === 'redacted_thinking' ? 'whole' : null;
}

/** One streamed response, with its blocks by index. Several may be open at once. */
export class StreamedResponse extends ResponseReader {
  stopReason: StopReason | null = null;
  /** A frame was lost, which is reported where it happened and explains whatever doesn't fit here. */
  hasLoss = false;
  private isDisordered = false;
  private readonly blocks = new Map<number, Block>();
  /** Those whose arguments have not been judged yet. */
  private readonly calls: Block[] = [];

  startBlock(frame: Node, index: number): void {
    const earlier = this.blocks.get(index);
    if (earlier && !earlier.stop) {
      const related = { ref: refAt(earlier.start, 'index'), message: 'The block first starts here' };
      this.report(earlier, frame.at('index'), `Block ${index} starts again while it is open`, related);
    }
    const content = frame.at('content_block');
    const event = this.block(content, true);
    if (event) event.alsoAt(frame.ref());
    this.open(frame, index, event && familyOf(content.at('type').string), event);
  }

  addDelta(frame: Node, index: number): void {
    const delta = frame.at('delta');
    const type = delta.at('type');
    const kind = DELTAS.get(type.value);
    if (!kind) {
      this.builder.unknown(frame, oneLine(type.string ?? 'delta without a type', 60));
      return;
    }
    const block = this.blocks.get(index) ?? this.openUnannounced(frame, index, kind.family);
    if (block.stop) {
      const related = { ref: refAt(block.stop, 'type'), message: 'The block stops here' };
      this.report(block, frame.at('index'), `This delta is for block ${index}, which has already stopped`, related);
    }
    if (block.event && block.family === kind.family) {
      this.apply(block, block.event, frame, kind.field);
      return;
    }
    const note = this.builder.note(frame, asString(type.value));
    if (block.family === null) return;
    const related = { ref: refAt(block.start, 'content_block', 'type'), message: "The block's type" };
    this.report(block, type, `Block ${index} is of a type that takes no ${asString(type.value)}`, related, note);
  }

  stopBlock(frame: Node, index: number): void {
    const block = this.blocks.get(index);
    (block?.event ?? this.round).alsoAt(frame.ref());
    // The provider says that it left the block unfinished, so its arguments are not due to be JSON.
    if (block?.event?.kind === 'call' && frame.at('incomplete').value === true) {
      block.json = '';
      this.builder.turn.callsNeverRan([block.event]);
    }
    if (block) block.stop ??= frame.ref();
    else if (!this.isDisordered) {
      this.report(this.open(frame, index, null, null), frame.at('index'), `Block ${index} stops, but never started`);
    }
  }

  /** `holder` is the message or its delta. Only the first stop reason counts. */
  readStopReason(holder: Node): void {
    const token = holder.at('stop_reason');
    if (!token.string || this.stopReason) return;
    this.stopReason = readStop(this.builder, this.round, token, holder.at('stop_details'));
    this.judgeCalls(this.stopReason === 'finished');
  }

  /** After a normal stop, arguments that are not JSON are a fault. After any other, they were simply cut off. */
  judgeCalls(isNormal: boolean): void {
    const { builder } = this;
    for (const { event: call, json, lastFragment, start } of this.calls.splice(0)) {
      if (call?.kind !== 'call') continue;
      if (!isNormal && json.trim() && !isJson(json)) builder.turn.callsNeverRan([call]);
      if (isNormal && !this.hasLoss && !this.isDisordered) builder.saw.argumentText(call, json, lastFragment ?? start);
    }
  }

  private open(frame: Node, index: number, family: Block['family'], event: TraceEvent | null): Block {
    const block = { family, event, start: frame.ref(), stop: null, json: '', lastFragment: null, isReported: false };
    this.blocks.set(index, block);
    if (family === 'tool_use') this.calls.push(block);
    return block;
  }

  /** The fragments are still merged and shown. Arguments make no call, since its name and id were in the start. */
  private openUnannounced(frame: Node, index: number, family: Family): Block {
    const { builder } = this;
    const event =
      family === 'text'
        ? builder.text(frame, null)
        : family === 'thinking'
          ? builder.reasoning(frame, null, { sealed: 'hidden' })
          : builder.step(frame, `Block ${index}, whose start is missing`, null);
    const block = this.open(frame, index, family, event);
    this.report(block, frame.at('index'), `This delta is for block ${index}, which never started`);
    return block;
  }

  private apply(block: Block, event: TraceEvent, frame: Node, field: string | undefined): void {
    const { builder } = this;
    const delta = frame.at('delta');
    const piece = field === undefined ? null : delta.at(field);
    if (piece?.string && event.kind === 'call') {
      builder.append(event, piece);
      block.json += piece.string;
      block.lastFragment = piece.ref();
    } else if (piece?.string && 'body' in event) this.append(event, piece);
    else event.alsoAt(frame.ref());

    if (piece && piece.string === undefined) {
      this.hasLoss = true;
      builder.saw.badField(piece, { holder: 'delta', field: field ?? '', expected: 'a string', event });
    } else if (!piece && delta.at('citation').exists) this.cite(event, delta.at('citation'));
    else if (!piece && event.kind === 'marker') builder.replace(event, delta.at('content'));
  }

  private report(block: Block, token: Node, what: string, related?: Related, event = block.event): void {
    this.isDisordered = true;
    if (block.isReported || this.hasLoss) return;
    block.isReported = true;
    this.builder.streamFault('stream-order', token, `${what}, so a client can't assemble this response.`, {
      event: event ?? this.round,
      related: related && [related],
    });
  }
}
