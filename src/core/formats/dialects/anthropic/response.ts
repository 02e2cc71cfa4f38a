// What a response has in common whether it comes whole or as a stream.
import { oneLine } from '../../../display/text';
import type { Builder } from '../../../model/builder';
import { alsoAt, amend, type Call, type Entry, type Round, type TraceEvent } from '../../../model/events';
import type { Section, StopReason } from '../../../model/values';
import { decoders, withArgs } from '../../../source/decoders';
import { type Node, type Ref, valueAt } from '../../../source/node';
import { type BlockOptions, readBlock, readUsage } from './blocks';
import { itemsOf } from '../../shared/sections';

const AT_TOKEN_LIMIT = { reason: 'token-limit', label: 'Stopped at the output token limit' } as const;

/** The stop reasons of a response that the model did not end itself. */
export const EARLY_STOPS = new Map<unknown, { reason: StopReason; label: string }>([
  ['max_tokens', AT_TOKEN_LIMIT],
  ['length', AT_TOKEN_LIMIT],
  ['model_context_window_exceeded', { reason: 'context-limit', label: 'Stopped at the end of the context window' }],
  ['refusal', { reason: 'refusal', label: 'The model refused to go on' }],
]);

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
    builder.setUsage(this.round, readUsage(builder, node));
    trace.usageNotes.add('Each response counts once, with the last figures that it reports.');
    const steps = node.at('iterations').items();
    if (steps.every((step) => (step.at('type').value ?? 'message') === 'message')) return;
    trace.usageIsLowerBound = true;
    trace.usageNotes.add("The provider's figures leave out the tokens of advisor and compaction steps.");
  }

  /** Returns whether the model ended the response itself, so that its calls should be whole. */
  stop(token: Node): boolean {
    const early = EARLY_STOPS.get(token.value);
    const event =
      early && this.builder.marker(token, early.reason === 'refusal' ? 'refusal' : 'interruption', early.label);
    if (token.exists) this.builder.saw.stop(this.round, early?.reason ?? 'finished', token, event);
    return !early;
  }

  private text(block: Node, isStreamed: boolean): Entry {
    const { builder, prose } = this;
    const isCited = block.at('citations').exists;
    const carriesOn = prose !== null && (isCited || prose.isCited);
    const entry = carriesOn ? prose.entry : builder.text(block, isStreamed ? null : block.at('text'));
    if (carriesOn) alsoAt(entry, block.ref());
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
