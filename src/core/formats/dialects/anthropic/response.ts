// What a response has in common whether it comes whole or as a stream.
import { oneLine } from '../../../display/text';
import type { Builder } from '../../../model/builder';
import { amend, type Call, type Entry, type Round, type TraceEvent } from '../../../model/events';
import type { Section } from '../../../model/values';
import { decoders, withArgs } from '../../../source/decoders';
import { type Node, type Ref, valueAt } from '../../../source/node';
import { type BlockOptions, isSideStep, readBlock, readUsage } from './blocks';
import { itemsOf } from '../../shared/sections';

const AS = decoders('anthropic.response', {
  citations(_: unknown, citations: readonly Ref[]): Section[] {
    const sources = citations.map((ref) => {
      const citation = ref.file.read(ref);
      const names = itemsOf(['title', 'document_title', 'url'].map((key) => valueAt(citation, key)));
      return names.join(' · ') || itemsOf([valueAt(citation, 'cited_text')]).join('');
    });
    return [{ title: 'Citations', items: [...new Set(sources)].filter(Boolean) }];
  },
});

/** Code that the provider runs can call tools itself. */
export function callerOf(builder: Builder, block: Node): Call | null {
  return builder.findCall(block.at('caller', 'tool_id').string) ?? null;
}

/** Reads the blocks, the usage and the stop reason of one response into its round. */
export class ResponseReader {
  /** The text that the next text block may carry on: the provider cuts a sentence wherever a citation starts or ends. */
  private prose: { entry: Entry; isCited: boolean } | null = null;
  private readonly citations = new Map<TraceEvent, Ref[]>();

  constructor(
    protected readonly builder: Builder,
    readonly round: Round,
    private readonly options: BlockOptions,
  ) {}

  /** A whole block, or the start of a streamed one. */
  block(block: Node, isStreamed = false): TraceEvent | null {
    const type = block.at('type').value;
    if (type === 'text' && (isStreamed || block.at('text').string !== undefined)) return this.text(block, isStreamed);
    this.prose = null;
    if (type !== 'thinking' || !isStreamed) return this.other(block);
    const entry = this.builder.reasoning(block, null, { sealed: 'hidden' });
    this.append(entry, block.at('thinking'));
    return entry;
  }

  protected append(entry: Entry, piece: Node): void {
    if (piece.string && entry.extra?.sealed) amend(entry, { sealed: undefined });
    this.builder.append(entry, piece);
  }

  protected cite(event: TraceEvent, citation: Node): void {
    if (this.citations.get(event)?.push(citation.ref())) return;
    const citations = [citation.ref()];
    this.citations.set(event, citations);
    amend(event, { describe: withArgs(AS.citations, citations) });
  }

  usage(node: Node): void {
    if (!node.exists) return;
    const { builder } = this;
    const { trace } = builder;
    if (!node.at('input_tokens').exists && !node.at('output_tokens').exists) builder.passOver(node, this.round);
    builder.setUsage(this.round, readUsage(builder, node, this.round));
    trace.usageNotes.add('Each response counts once, with the last figures that it reports.');
    const steps = node.at('iterations').items();
    const served = steps.find((step) => step.at('type').value === 'fallback_message');
    builder.setModel(this.round, served?.at('model').string);
    if (!served && !steps.some(isSideStep)) return;
    trace.usageIsLowerBound = true;
    trace.usageNotes.add(
      "The provider's figures leave out advisors, compactions and attempts that a fallback replaced.",
    );
  }

  /** An item of `incomplete_content`: what the response had of a block when it stopped. */
  incomplete(block: Node): void {
    const { builder, round } = this;
    const type = block.at('type').string ?? '';
    if (type === 'incomplete_text') builder.text(block, block.at('text'));
    else if (type === 'incomplete_thinking') builder.reasoning(block, block.at('thinking'));
    else if (type.endsWith('tool_use')) {
      const [id, name, input] = [
        block.at('tool_use_id'),
        block.at('name').string ?? 'unnamed',
        block.at('partial_json'),
      ];
      builder.turn.callsNeverRan([builder.call(block, { id, name, input, round, expectsResult: false })]);
    } else builder.note(block, 'Incomplete block');
  }

  private text(block: Node, isStreamed: boolean): Entry {
    const { builder, prose } = this;
    const isCited = block.at('citations').exists;
    const carriesOn = prose !== null && (isCited || prose.isCited);
    const entry = carriesOn ? prose.entry : builder.text(block, isStreamed ? null : block.at('text'));
    if (carriesOn) entry.alsoAt(block.ref());
    if (carriesOn || isStreamed) builder.append(entry, block.at('text'));
    for (const citation of block.at('citations').items()) this.cite(entry, citation);
    this.prose = { entry, isCited };
    return entry;
  }

  private other(block: Node): TraceEvent | null {
    const { builder, round } = this;
    const { host } = builder;
    const first = builder.findCall(block.at('id').string);
    builder.host = callerOf(builder, block) ?? host;
    const event = readBlock(builder, block, 'assistant', this.options, round);
    builder.host = host;

    if (event?.kind === 'call' && first?.round === round && event !== first) builder.repeatsCallId(event, first);
    return event;
  }
}

/** Shows and reports a failure of the provider. `error` is its `{type, message}`, or just a text. */
export function readProviderError(builder: Builder, origin: Node, error: Node): void {
  const text = [error.at('message'), error.at('detail'), error].find((node) => node.string);
  const kind = error.at('type').string;
  const label = kind ? `Provider error (${oneLine(kind, 40)})` : 'Provider error';
  const event = builder.marker(origin, 'error', label, text ?? error);
  builder.saw.failure('request', text ?? origin, event, text?.string, kind);
}
