// What the context queries answer with. Everything here survives JSON.stringify.
import type { MissCause } from '../../analysis/context/cache-misses';
import type { PartKind } from '../../analysis/context/pieces';
import type { EventId } from '../../model/values';
import type { EventPlace } from '../event-place';
import type { RoundColumn } from '../usage/types';

/** Tokens over all the prompts that held them. The cost is null where none of those has a price. */
export interface Weight {
  carriedTokens: number;
  estimatedCostUsd: number | null;
}

export interface Part extends Weight {
  kind: PartKind;
  tool: string | null;
}

export interface Addition extends Part, EventPlace {
  label: string;
  addedTokens: number;
  rounds: number;
}

export interface MissView extends EventPlace {
  round: number;
  cause: MissCause;
  /** The cause in words. */
  text: string;
  tokens: number;
  extraCostUsd: number | null;
  /** The first value in which the request departs from the one before, where both are logged. */
  firstDifference: string | null;
}

/** The round that filled most of its model's window, or the largest where no window is known. */
export interface Peak extends EventPlace {
  round: number;
  model: string | null;
  tokens: number;
  windowTokens: number | null;
}

export interface ProfiledAgent {
  /** 0 is the main agent. */
  number: number;
  name: string;
  promptTokens: number;
}

/** `profile --json`: one agent's context. */
export interface Profile {
  /** Why there is no profile. Its figures are then null and its lists empty, but for any cache misses. */
  unavailable: string | null;
  agent: number;
  /** The hundred largest of those that have a profile. */
  agents: ProfiledAgent[];
  /** Those whose input is recorded. */
  rounds: number;
  /** The sum of their whole inputs, and of the parts. */
  promptTokens: number | null;
  estimatedCostUsd: number | null;
  /** Some rounds have no price. */
  costIsLowerBound: boolean;
  peak: Peak | null;
  /** The parts by kind alone. */
  kinds: Part[];
  parts: Part[];
  largest: Addition[];
  cacheMisses: MissView[];
  /** Of all misses, listed or not. */
  cacheMissTotals: { count: number; tokens: number; extraCostUsd: number | null };
  /** How the figures were reached and what they leave out, a sentence each. */
  notes: string[];
}

/** A bar of the flame graph: everything, a kind, a tool, an event, or the rest that are too thin to draw. */
export interface Frame extends Weight {
  label: string;
  kind: PartKind | null;
  /** For one that can be zoomed to. */
  zoom: string[] | null;
  event: EventId | null;
  pieces: number;
  addedTokens: number;
  /** For a single piece. */
  rounds: number | null;
  children: Frame[];
}

/** Of several rounds, it shows the largest. */
export interface FillColumn extends RoundColumn {
  tokens: number;
  windowTokens: number | null;
  byKind: Partial<Record<PartKind, number>>;
}
