// How the pieces of a context are named, added up and ranked.
import type { Carried } from '../../analysis/context/profile';
import { oneLine, spaced } from '../../display/text';
import { readBody } from '../../model/body';
import { readableOf } from '../../model/content';
import { addKnown } from '../../model/usage';
import { narrowHeadline } from '../cards';
import { labelOf } from '../lines';
import type { Measure } from './subject';
import type { Weight } from './types';

const LABEL_CHARS = 120;
const OPENING_WORDS = {
  first: 'First prompt',
  compaction: 'After a compaction',
  rewind: 'After a rewind',
  shrunk: 'Built anew',
};

export function toolOf({ event }: Carried): string | null {
  return event.kind === 'call' ? event.name : null;
}

/** It reads the event's text, so it is only for the pieces that are shown. */
export function pieceLabel({ kind, event, prompt }: Carried): string {
  if (event.kind === 'call') return oneLine(spaced(labelOf(event), narrowHeadline(event)), LABEL_CHARS);
  if (kind === 'start') return `${OPENING_WORDS[prompt.opening ?? 'first']}, ${labelOf(event)}`;
  if (!('body' in event)) return `Unexplained growth before ${labelOf(event)}`;
  const text = oneLine(readableOf(readBody(event.body)).text, LABEL_CHARS);
  return labelOf(event) + (text && `: ${text}`);
}

export function weightOf(pieces: readonly Carried[]): Weight {
  const weight: Weight = { carriedTokens: 0, estimatedCostUsd: null };
  for (const { carriedTokens, usd } of pieces) {
    weight.carriedTokens += carriedTokens;
    weight.estimatedCostUsd = addKnown(weight.estimatedCostUsd, usd);
  }
  return weight;
}

export function sizeOf({ carriedTokens, usd }: Carried, by: Measure): number {
  return by === 'cost' ? (usd ?? 0) : carriedTokens;
}
