// What an event's hover says of the context. It reads only the texts of that event's round.
import { sizesAreKnown } from '../../analysis/context/ledger';
import { splitGrowth, tokensIn } from '../../analysis/context/pieces';
import { plural } from '../../display/units';
import { countWhile } from '../../lists';
import type { TraceEvent } from '../../model/events';
import type { Fact } from '../../model/values';
import type { Inspection } from '../inspection';
import { missMark } from './misses';
import { ledgersIn } from './subject';

export function contextFacts(inspection: Inspection, event: TraceEvent): Fact[] {
  if (event.kind === 'round') {
    const miss = missMark(inspection, [event]);
    return miss ? [{ label: 'Cache miss', value: miss.text }] : [];
  }
  if (!sizesAreKnown(inspection.trace)) return [];
  const prompts = ledgersIn(inspection).get(event.thread)?.prompts ?? [];
  const prompt = prompts[countWhile(prompts, ({ round }) => round.id < event.id)];
  const tokens = prompt ? tokensIn(splitGrowth(prompt).filter((piece) => piece.event === event)) : 0;
  if (!prompt || tokens === 0) return [];
  const value = `added ≈${plural(tokens, 'token')}, carried for ${plural(prompt.rounds, 'round')}`;
  return [{ label: 'Context', value, note: 'estimated from its size' }];
}
