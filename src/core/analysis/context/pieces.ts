// Which events a prompt's growth is owed to. The growth is measured; its split by size is an estimate.
import { type Body, readBody } from '../../model/body';
import { BodyCache } from '../../model/body-cache';
import { isImage, isTextBlock } from '../../model/content';
import type { TraceEvent } from '../../model/events';
import type { MarkerType } from '../../model/values';
import type { Prompt } from './ledger';

export const PART_KINDS = ['start', 'prompt', 'reasoning', 'answer', 'arguments', 'result', 'other'] as const;
export type PartKind = (typeof PART_KINDS)[number];

/** A part of the context. A call has two. One whose event is a round is what no logged text accounts for. */
export interface ContextPiece {
  kind: PartKind;
  event: TraceEvent;
  tokens: number;
}

export type BodyReader = (body: Body) => unknown;

const BYTES_PER_TOKEN = 4;
/** Providers count an image by its pixels, and scale it down to about this. */
const IMAGE_TOKENS = 1500;
/** Even an empty text has a role, and perhaps a name and an id. */
const LEAST_TOKENS = 5;
/** No text has more tokens than bytes. Growth past that, and past any reminder that a client adds, is not its doing. */
const UNLOGGED_TOKENS = 500;

const SENT_MARKERS = new Set<MarkerType | undefined>(['system', 'command', 'notification', 'compaction']);

const sizes = new BodyCache<number>();

function sizeOfBlock(block: unknown): number {
  if (block === undefined || block === null) return 0;
  if (isImage(block)) return IMAGE_TOKENS;
  const text = typeof block === 'string' ? block : isTextBlock(block) ? block.text : JSON.stringify(block);
  return Buffer.byteLength(text) / BYTES_PER_TOKEN;
}

function sizeOf(body: Body | null, read: BodyReader): number {
  if (!body) return 0;
  return sizes.get(body, () => [read(body)].flat().reduce<number>((sum, block) => sum + sizeOfBlock(block), 0));
}

function textKindOf({ kind, extra }: TraceEvent): PartKind | null {
  if (kind === 'user') return 'prompt';
  if (kind === 'text') return 'answer';
  if (kind === 'reasoning' || kind === 'result') return kind;
  return kind === 'note' || SENT_MARKERS.has(extra?.marker) ? 'other' : null;
}

/** The model sees a call's result, and not the work beneath it. */
function isBeneathCall({ parent, thread }: TraceEvent): boolean {
  return (parent?.kind === 'fold' ? parent.parent : parent)?.thread === thread;
}

export function tokensIn(pieces: readonly { tokens: number }[]): number {
  return pieces.reduce((sum, { tokens }) => sum + tokens, 0);
}

/** What these events would add to a prompt, by their size alone. */
export function sizedPieces(events: readonly TraceEvent[], read: BodyReader = readBody): ContextPiece[] {
  const pieces: ContextPiece[] = [];
  const add = (kind: PartKind, event: TraceEvent, body: Body | null): void => {
    pieces.push({ kind, event, tokens: Math.max(LEAST_TOKENS, sizeOf(body, read)) });
  };
  for (const event of events) {
    if (isBeneathCall(event)) continue;
    if (event.kind === 'call') {
      add('arguments', event, event.input);
      if (event.resultRef) add('result', event, event.output);
    } else if ('body' in event && (event.body || event.kind === 'reasoning')) {
      const kind = textKindOf(event);
      if (kind) add(kind, event, event.body);
    }
  }
  return pieces;
}

function explains(size: number, growth: number): boolean {
  return size > 0 && growth <= size * BYTES_PER_TOKEN + UNLOGGED_TOKENS;
}

/** Reasoning that can't be read, or that must be only a summary, gets the output that the other texts leave over. */
function sizeHiddenReasoning(pieces: readonly ContextPiece[], events: readonly TraceEvent[], growth: number): void {
  const isSummary = !explains(tokensIn(pieces), growth);
  const sealed = pieces.filter(({ kind, event }) => kind === 'reasoning' && (isSummary || event.extra?.sealed));
  if (sealed.length === 0) return;
  const output = events.reduce((sum, event) => sum + ((event.kind === 'round' && event.usage?.outputTokens) || 0), 0);
  const written = pieces.filter(({ kind }) => kind === 'answer' || kind === 'arguments' || kind === 'reasoning');
  const each = Math.max(0, output - tokensIn(written)) / sealed.length;
  for (const piece of sealed) piece.tokens += each;
}

/** Rounds a series of figures so that the results add up to the rounded sum. */
export function evenRounding(): (figure: number) => number {
  let owed = 0;
  return (figure) => {
    const whole = Math.max(0, Math.round((owed += figure)));
    owed -= whole;
    return whole;
  };
}

/** Whole tokens that add up to the prompt's growth. */
export function splitGrowth({ round, growth, events }: Prompt, read?: BodyReader): ContextPiece[] {
  if (growth === 0) return [];
  const all = sizedPieces(events, read);
  sizeHiddenReasoning(all, events, growth);
  // Only some clients send reasoning back, and no log says so: take whichever is nearer to the growth.
  const others = all.filter(({ kind }) => kind !== 'reasoning');
  const pieces = others.length > 0 && growth < (tokensIn(all) + tokensIn(others)) / 2 ? others : all;

  const size = tokensIn(pieces);
  const isExplained = explains(size, growth);
  if (!isExplained) pieces.push({ kind: 'other', event: round, tokens: growth - size });
  const rounded = evenRounding();
  for (const piece of pieces) piece.tokens = rounded(isExplained ? (piece.tokens * growth) / size : piece.tokens);
  return pieces;
}
