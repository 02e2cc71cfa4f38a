// What the timeline's queries answer with. Everything here survives JSON.stringify.
import type { Breakdown } from '../../analysis/time/breakdown';
import type { Flag, SpanKind } from '../../analysis/time/spans';
import type { Stretch } from '../../analysis/time/stretches';
import type { Axis } from '../../rendering/time-scale';
import type { CallStatus, EventId } from '../../model/values';
import type { Timed } from '../types';

export type TrackName = 'flags' | 'prompts' | 'waits' | 'model' | 'compactions' | 'tools' | 'steps' | 'agents';

export interface Track {
  name: TrackName;
  lanes: number;
}

export interface ClockedTimeline {
  mode: 'clock';
  axis: Axis;
  breakdown: Breakdown;
  tracks: Track[];
  /** Rounds, calls and steps that have no start, and so no bar. */
  unplaced: number;
}

/** The trace gives an order and perhaps durations, but no starts. */
export interface OrderedTimeline {
  mode: 'order';
  measured: number;
  /** The sum of the durations that are not inside another. */
  measuredMs: number;
  longestMs: number;
}

export type Timeline = ClockedTimeline | OrderedTimeline | { mode: 'none' };

/** One span, or `count` spans too close to tell apart; `id` is then the worst or else the longest of them. */
export interface Mark extends Stretch {
  id: EventId;
  kind: SpanKind;
  count: number;
  flag?: Flag;
  /** Only where there is room for it. */
  label?: string;
}

export interface Lane {
  track: TrackName;
  index: number;
  marks: Mark[];
}

export interface SpanRow extends Timed {
  id: EventId;
  kind: SpanKind;
  depth: number;
  label: string;
  /** What was done, or by which model. */
  detail: string;
  badge: string | null;
  status: CallStatus | null;
  flag: Flag | null;
}

export interface SpanPosition {
  /** Null outside the window. */
  index: number | null;
  stretch: Stretch | null;
}
