// What a response has in common whether it comes whole or as a stream.
import { oneLine, quote } from '../../../display/text';
import type { Builder } from '../../../model/builder';
import { alsoAt, amend, type Call, type Entry, type Round, type TraceEvent } from '../../../model/events';
import type { Section } from '../../../model/values';
import { type Node, type Ref, valueAt } from '../../../source/node';
import { type BlockDialect, readBlock, readUsage } from './blocks';
import { itemsOf } from '../../shared/sections';

const LIMITS = new Map([
  ['max_tokens', 'the output token limit'],
  ['length', 'the output token limit'],
  ['model_context_window_exceeded', 'the end of the context window'],
]);

/** Outside the class, so that the closure holds places and nothing else. */
function describeCitations(citations: readonly Ref[]): () => Section[] {
  return () => {
    const sources = citations.map((ref) => {
      const citation = ref.file.read(ref);
      const names = itemsOf(['title', 'document_title', 'url'].map((key) => valueAt(citation, key)));
      return names.join(' · ') || itemsOf([valueAt(citation, 'cited_text')]).join('');
    });
    return [{ title: 'Citations', items: [...new Set(sources)].filter(Boolean) }];
  };
}

/** Code that the provider runs can call tools itself. */
export function callerOf(builder: Builder, block: Node): Call | null {
  return builder.pairing.find(block.at('caller', 'tool_id').string ?? '') ?? null;
}

/** Reads the blocks, the usage and the stop reason of one response into its round. */
export class ResponseReader {
  /** The text that the next text block may carry on: the provider cuts a sentence wherever a citation starts or ends. */
  private prose: { entry: Entry; isCited: boolean } | null = null;
  private readonly citations = new Map<TraceEvent, Ref[]>();

  constructor(
    private readonly builder: Builder,
    readonly round: Round,
    private readonly dialect: BlockDialect,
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

  append(entry: Entry, piece: Node): void {
    if (piece.string && entry.extra?.sealed) amend(entry, { sealed: undefined });
    this.builder.append(entry, piece);
  }

  cite(event: TraceEvent, citation: Node): void {
    if (this.citations.get(event)?.push(citation.ref())) return;
    const citations = [citation.ref()];
    this.citations.set(event, citations);
    amend(event, { describe: describeCitations(citations) });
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
  stop(reason: Node): boolean {
    const { builder, round } = this;
    if (reason.value === 'refusal') {
      builder.marker(reason, 'refusal', 'The model refused to go on');
      return false;
    }
    const limit = LIMITS.get(reason.string ?? '');
    if (!limit) return true;
    const event = builder.marker(reason, 'interruption', `Stopped at ${limit}`);
    const message = `${round.label} ${round.number} stopped at ${limit} (${quote(reason.string ?? '')}), so its last block is incomplete.`;
    builder.fault('output-truncated', reason, message, { event });
    return false;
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
    const { pairing, host } = builder;
    const first = pairing.find(block.at('id').string ?? '');
    builder.host = callerOf(builder, block) ?? host;
    const event = readBlock(builder, block, 'assistant', this.dialect, round);
    builder.host = host;

    // Where no results are expected, no call is ever open, so the pairing lets a repeated id pass.
    const { duplicateCalls } = builder.trace.facts;
    if (event?.kind === 'call' && first?.round === round && event !== first && duplicateCalls.at(-1)?.call !== event) {
      duplicateCalls.push({ call: event, first });
    }
    return event;
  }
}

/** Shows and reports a failure of the provider. `error` is its `{type, message}`, or just a text. */
export function readProviderError(builder: Builder, origin: Node, error: Node, consequence: string): Entry {
  const text = [error.at('message'), error.at('detail'), error].find((node) => node.string);
  const kind = error.at('type').string;
  const suffix = kind ? ` (${oneLine(kind, 40)})` : '';
  const event = builder.marker(origin, 'error', `Provider error${suffix}`, text ?? error);
  const said = text?.string ? `: ${quote(text.string, 200)}` : '.';
  builder.fault('provider-error', text ?? origin, `The provider sent an error${suffix}, so ${consequence}${said}`, {
    event,
  });
  return event;
}
