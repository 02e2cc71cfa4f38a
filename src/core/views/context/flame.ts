// The flame graph: everything, then kind, tool and event.
import * as z from 'zod';
import { tokensIn } from '../../analysis/context/pieces';
import type { Carried } from '../../analysis/context/profile';
import { oneLine } from '../../display/text';
import { formatCount } from '../../display/units';
import { groupBy } from '../../lists';
import { maskSecrets } from '../../secrets/masking';
import type { Inspection } from '../inspection';

import { pieceLabel, sizeOf, toolOf, weightOf } from './pieces';
import { type Measure, measureParam, profileFor, subjectOf, subjectParams } from './subject';
import type { Frame } from './types';
import { PART_WORDS } from './words';

/** `zoom` is a frame's own. The frames above it then have no other children. */
export const flameParams = subjectParams.extend({ by: measureParam, zoom: z.array(z.string()).max(2) });

/** Thinner frames are merged, which also bounds how many a row has. */
const MIN_SHARE = 0.004;

/** A frame before it is known to be drawn, as its label may take a read. */
interface Group {
  pieces: readonly Carried[];
  size: number;
  label: () => string;
  zoom: string[] | null;
}

class Flame {
  constructor(private readonly by: Measure) {}

  group(pieces: readonly Carried[], label: () => string, zoom: string[] | null): Group {
    return { pieces, label, zoom, size: pieces.reduce((sum, piece) => sum + sizeOf(piece, this.by), 0) };
  }

  /** `way` leads on to the frame that is zoomed to; from there on, `least` is the thinnest that is drawn. */
  frameOf(group: Group, way: readonly string[], least?: number): Frame {
    const { pieces, zoom } = group;
    const children = this.childrenOf(group).sort((a, b) => b.size - a.size);
    const next = children.find((child) => way.length > 0 && child.zoom?.at(-1) === way[0]);
    const piece = !zoom && pieces.length === 1 ? pieces[0] : undefined;
    return {
      label: group.label(),
      kind: zoom?.length === 0 ? null : (pieces[0]?.kind ?? null),
      zoom,
      event: piece?.event.id ?? null,
      pieces: pieces.length,
      addedTokens: tokensIn(pieces),
      rounds: piece?.rounds ?? null,
      ...weightOf(pieces),
      children: next ? [this.frameOf(next, way.slice(1))] : this.drawn(children, least ?? group.size * MIN_SHARE, zoom),
    };
  }

  private drawn(groups: readonly Group[], least: number, above: string[] | null): Frame[] {
    // The kinds are few, and each has its own colour.
    const thin = above?.length === 0 ? [] : groups.filter(({ size }) => size < least || size === 0);
    if (thin.length < 2) return groups.map((group) => this.frameOf(group, [], least));
    const rest = this.group(
      thin.flatMap(({ pieces }) => pieces),
      () => `${formatCount(thin.length)} more`,
      null,
    );
    return [...groups.slice(0, -thin.length), rest].map((group) => this.frameOf(group, [], least));
  }

  private childrenOf({ pieces, zoom }: Group): Group[] {
    if (!zoom) return [];
    if (zoom.length === 0)
      return [...groupBy(pieces, ({ kind }) => kind)].map(([kind, all]) =>
        this.group(all, () => PART_WORDS[kind], [kind]),
      );
    return [...groupBy(pieces, (piece) => (zoom.length === 1 ? toolOf(piece) : null))].flatMap(([tool, all]) => {
      if (tool === null) return all.map((piece) => this.group([piece], () => pieceLabel(piece), null));
      // The page hands back the name as it got it.
      const name = maskSecrets(oneLine(tool));
      return this.group(all, () => name, [...zoom, name]);
    });
  }
}

export async function contextFlame(inspection: Inspection, asked: z.infer<typeof flameParams>): Promise<Frame | null> {
  const subject = subjectOf(inspection, asked.agent);
  if (!subject) return null;
  const { pieces } = await profileFor(inspection, subject);
  const flame = new Flame(pieces.some(({ usd }) => usd) ? asked.by : 'tokens');
  return flame.frameOf(
    flame.group(pieces, () => 'All input', []),
    asked.zoom,
  );
}
