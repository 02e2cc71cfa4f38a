import * as z from 'zod';
import type { Prompt } from '../../analysis/context/ledger';
import { tokensIn } from '../../analysis/context/pieces';
import type { Carried, ContextProfile } from '../../analysis/context/profile';
import type { Pricing } from '../../analysis/cost/pricing';
import { basisOf, SCRIPTED } from '../../analysis/cost/run-cost';
import { oneLine } from '../../display/text';
import { plural } from '../../display/units';
import { READING_WORDS } from '../../display/words';
import { groupBy } from '../../lists';
import { isDoubtful } from '../../model/values';
import { runInSlices } from '../../slices';
import { describeCall } from '../cards';
import { eventPlaceOf } from '../event-place';
import type { Inspection } from '../inspection';
import { count } from '../params';
import { capped } from '../usage/capped';
import { windowOf } from './fill';
import { listMisses } from './misses';
import { pieceLabel, sizeOf, toolOf, weightOf } from './pieces';
import {
  ledgersIn,
  measureParam,
  profileFor,
  type Subject,
  subjectOf,
  subjectParams,
  subjectsIn,
  whyUnavailable,
} from './subject';
import type { Addition, Part, Peak, Profile, ProfiledAgent } from './types';

const LISTED_ADDITIONS = 20;
const NAME_CHARS = 80;

/** `by` ranks the additions. `limit` keeps only that many of the largest parts and misses. */
export const profileParams = subjectParams.extend({ by: measureParam.optional(), limit: count.optional() });

function agentsIn(inspection: Inspection): ProfiledAgent[] {
  const agents = subjectsIn(inspection).map((subject) => ({ subject, promptTokens: tokensIn(subject.prompts) }));
  const { rows } = capped(agents, ({ subject, promptTokens }) => (subject.number === 0 ? Infinity : promptTokens));
  return rows.map(({ subject: { number, thread }, promptTokens }) => {
    const task = thread.call?.subAgent === thread ? describeCall(thread.call).headline : '';
    const name = thread.parent ? oneLine(thread.name + (task && `: ${task}`), NAME_CHARS) : 'Main agent';
    return { number, name, promptTokens };
  });
}

function partsOf(pieces: readonly Carried[], toolIn: typeof toolOf): Part[] {
  return [...groupBy(pieces, ({ kind }) => kind)]
    .flatMap(([kind, ofKind]) =>
      [...groupBy(ofKind, toolIn)].map(([tool, ofTool]) => ({
        kind,
        tool: tool && oneLine(tool),
        ...weightOf(ofTool),
      })),
    )
    .sort((a, b) => b.carriedTokens - a.carriedTokens);
}

function additionOf(piece: Carried): Addition {
  const { kind, event, tokens, rounds } = piece;
  const result = kind === 'result' && event.kind === 'call' && event.resultRef;
  const tool = toolOf(piece);
  return {
    label: pieceLabel(piece),
    kind,
    tool: tool && oneLine(tool),
    ...eventPlaceOf({ id: event.id, ref: result || event.ref }),
    addedTokens: tokens,
    rounds,
    ...weightOf([piece]),
  };
}

function peakOf(prompts: readonly Prompt[], pricing: Pricing): Peak {
  const fills = prompts.map((prompt) => ({ prompt, windowTokens: windowOf(prompt, pricing) }));
  const isComparable = fills.every(({ windowTokens }) => windowTokens);
  const fill = ({ prompt, windowTokens }: (typeof fills)[number]): number =>
    prompt.tokens / ((isComparable && windowTokens) || 1);
  const { prompt, windowTokens } = fills.reduce((most, each) => (fill(each) > fill(most) ? each : most));
  const { round, tokens } = prompt;
  return {
    round: round.number,
    ...eventPlaceOf(round),
    model: round.model && oneLine(round.model),
    tokens,
    windowTokens,
  };
}

function notesOf(
  { trace, pricing }: Inspection,
  { thread, prompts }: Subject,
  { pieces, unpriced }: ContextProfile,
): string[] {
  const counted = (count: number, words: (rounds: string) => string): string | false =>
    count > 0 && words(plural(count, 'round'));
  const priced = prompts.map(({ round }) => pricing.ofRound(round)).filter(({ estimate }) => estimate.tariff);
  const models = [...new Set(unpriced.map(({ model }) => model ?? 'a model that is not recorded'))];
  return [
    'The growth of the input between two rounds is recorded. Its split among the events between them is an estimate, by their size.',
    'Starting context is the whole first prompt, with the system prompt and the tools, and the whole prompt after each compaction or rewind.',
    counted(
      prompts.filter(({ opening, kept }) => !opening && kept < 1).length,
      (rounds) =>
        `In ${rounds} the prompt shrank. The trace does not say what was dropped, so all earlier additions are reduced alike.`,
    ),
    counted(
      prompts.filter(({ opening }) => opening === 'shrunk').length,
      (rounds) => `In ${rounds} the prompt fell so far that all of it counts as starting context.`,
    ),
    pieces.some(({ kind, event }) => kind === 'other' && event.kind === 'round') &&
      'Growth that the logged texts are too small to explain is listed as unexplained.',
    counted(thread.tally.rounds - prompts.length, (rounds) => `Left out: ${rounds} with no recorded input.`),
    priced.length > 0 && 'Costs are of the input alone.',
    priced.some(({ usage }) => usage.costUsd !== null) &&
      'Where a round records its cost, the prices only divide that.',
    basisOf(pricing, priced),
    trace.traits.scripted
      ? SCRIPTED
      : counted(
          unpriced.length,
          (rounds) => `No cost is given for ${rounds}: no price is known for ${oneLine(models.join(', '), 200)}.`,
        ),
    isDoubtful(trace.reading) && READING_WORDS[trace.reading]?.meaning,
  ].filter((note) => typeof note === 'string');
}

const NO_PROFILE = {
  agent: 0,
  agents: [],
  rounds: 0,
  promptTokens: null,
  estimatedCostUsd: null,
  costIsLowerBound: false,
  peak: null,
  kinds: [],
  parts: [],
  largest: [],
  notes: [],
};

export async function profileView(
  inspection: Inspection,
  { agent, by = 'tokens', limit }: z.infer<typeof profileParams>,
  signal?: AbortSignal,
): Promise<Profile> {
  const { pricing } = inspection;
  const subject = subjectOf(inspection, agent);
  const { prompts = [] } = subject ?? ledgersIn(inspection).get(inspection.trace.main) ?? {};
  const misses = await runInSlices(listMisses(prompts, pricing, limit), signal);
  if (!subject) return { unavailable: whyUnavailable(inspection), ...NO_PROFILE, ...misses };
  const profile = await profileFor(inspection, subject);
  const { pieces, unpriced } = profile;
  const { estimatedCostUsd } = weightOf(pieces);
  const measure = estimatedCostUsd === null ? 'tokens' : by;
  return {
    unavailable: null,
    agent: subject.number,
    agents: agentsIn(inspection),
    rounds: subject.prompts.length,
    promptTokens: tokensIn(subject.prompts),
    estimatedCostUsd,
    costIsLowerBound: estimatedCostUsd !== null && unpriced.length > 0,
    peak: peakOf(subject.prompts, pricing),
    kinds: partsOf(pieces, () => null),
    parts: partsOf(pieces, toolOf).slice(0, limit),
    largest: pieces
      .filter(({ kind }) => kind !== 'start')
      .sort((a, b) => sizeOf(b, measure) - sizeOf(a, measure))
      .slice(0, LISTED_ADDITIONS)
      .map(additionOf),
    ...misses,
    notes: notesOf(inspection, subject, profile),
  };
}
