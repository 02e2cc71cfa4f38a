// What each round's prompt was made of, against its model's window.
import * as z from 'zod';
import type { Prompt } from '../../analysis/context/ledger';
import { evenRounding, PART_KINDS } from '../../analysis/context/pieces';
import type { Carried } from '../../analysis/context/profile';
import type { Pricing } from '../../analysis/cost/pricing';
import { groupBy } from '../../lists';
import type { Inspection } from '../inspection';
import { labelOf } from '../lines';
import { missMark } from './misses';
import { profileFor, subjectOf, subjectParams } from './subject';
import type { FillColumn } from './types';

export const fillParams = subjectParams.extend({ columns: z.int().min(1).max(300) });

/** A prompt that outgrew the listed window had a longer one, whose size is not known. */
export function windowOf({ round, tokens }: Prompt, pricing: Pricing): number | null {
  const listed = pricing.contextWindowOf(round.model);
  return listed !== null && listed >= tokens ? listed : null;
}

type Makeup = FillColumn['byKind'];

function makeupAfter(before: Makeup, { start, kept }: Prompt, added: readonly Carried[] = []): Makeup {
  const makeup: Makeup = {};
  for (const kind of PART_KINDS) makeup[kind] = (before[kind] ?? 0) * kept;
  for (const { kind, tokens } of added) makeup[kind] = (makeup[kind] ?? 0) + tokens;
  makeup.start = start;
  return makeup;
}

function inWholeTokens(makeup: Makeup): Makeup {
  const rounded = evenRounding();
  return Object.fromEntries(PART_KINDS.flatMap((kind) => (makeup[kind] ? [[kind, rounded(makeup[kind])]] : [])));
}

export async function contextFill(inspection: Inspection, asked: z.infer<typeof fillParams>): Promise<FillColumn[]> {
  const subject = subjectOf(inspection, asked.agent);
  if (!subject) return [];
  const { prompts } = subject;
  const added = groupBy((await profileFor(inspection, subject)).pieces, ({ prompt }) => prompt);
  const perColumn = Math.ceil(prompts.length / asked.columns);
  const columns: FillColumn[] = [];
  let makeup: Makeup = {};
  for (let from = 0, first; (first = prompts[from]); from += perColumn) {
    const group = prompts.slice(from, from + perColumn);
    const largest = group.reduce((most, each) => (each.tokens > most.tokens ? each : most));
    let shown = makeup;
    for (const prompt of group) {
      makeup = makeupAfter(makeup, prompt, added.get(prompt));
      if (prompt === largest) shown = makeup;
    }
    const rounds = group.map(({ round }) => round);
    const last = rounds.at(-1) ?? first.round;
    const compacted = group.find(({ opening }) => opening === 'compaction');
    columns.push({
      id: largest.round.id,
      firstId: first.round.id,
      lastId: last.id,
      label: labelOf(largest.round),
      number: first.round.number,
      rounds: last.number - first.round.number + 1,
      tokens: largest.tokens,
      windowTokens: windowOf(largest, inspection.pricing),
      byKind: inWholeTokens(shown),
      compaction: compacted?.events.find(({ extra }) => extra?.marker === 'compaction')?.id,
      cacheMiss: missMark(inspection, rounds),
    });
  }
  return columns;
}
