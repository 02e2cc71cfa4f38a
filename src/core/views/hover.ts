import { roundCost } from '../analysis/cost/run-cost';
import { sectionsOf } from '../analysis/sections';
import { clockTimeOf } from '../analysis/time/clock-time';
import { isWait, totalToolMs, waitingMsOf } from '../analysis/time/waits';
import { clip, dotted, inert } from '../display/text';
import { formatClockTime, formatCount, formatDuration, formatOffset, formatShare, plural } from '../display/units';
import { BASIS_WORDS, CALL_STATUS_WORDS } from '../display/words';
import { readBody } from '../model/body';
import { readableOf } from '../model/content';
import { type Call, type Round, statusOf, type TraceEvent } from '../model/events';
import { ownTally, rolledUpTally } from '../model/tally';
import type { Trace } from '../model/trace';
import { usageOf } from '../model/usage';
import type { Fact } from '../model/values';
import { describeCall } from './cards';
import { contextFacts } from './context/hover';
import { roundCostFact, subAgentCostFacts } from './hover-cost';
import type { Inspection } from './inspection';
import { badgeOf, labelOf } from './lines';
import { ancestorsOf } from './row-list';
import { foldLabel, fragmentCount } from './rows';
import type { Hover } from './types';
import { roundFigures, totalsLine } from './words';

const NAMED_NEIGHBOURS = 3;
const TEXT_CHARS = 4000;

function shareOf(trace: Trace, event: TraceEvent): Fact {
  const { durationMs, kind, thread } = event;
  const { duration } = trace;
  const label = 'Share of run';
  if (durationMs === null) return { label, value: null };
  if (!duration) {
    const total = kind === 'call' && !thread.parent && !isWait(event) ? totalToolMs(trace) : null;
    return total
      ? { label: 'Share of tool time', value: `${formatShare(durationMs / total)} of ${formatDuration(total)}` }
      : { label, value: null };
  }
  const waited = duration.basis === 'elapsed' && !(kind === 'call' && isWait(event)) ? waitingMsOf(trace) : 0;
  const total = duration.ms - waited;
  // Work in the background can go on while the agent waits, and so outlast its working time.
  const [base, note] =
    durationMs <= total && waited ? [total, 'without the time spent waiting for the person'] : [duration.ms];
  return { label, value: base > 0 ? `${formatShare(durationMs / base)} of ${formatDuration(base)}` : null, note };
}

function startOf(trace: Trace, { at }: TraceEvent): Fact {
  if (at === null) return { label: 'Started', value: null };
  const clockTime = clockTimeOf(trace, at);
  const value = `${formatOffset(trace.offsetOf(at))} into the run`;
  return { label: 'Started', value, note: clockTime === null ? undefined : formatClockTime(clockTime) };
}

function durationNote(event: TraceEvent): string | undefined {
  if (event.kind === 'call' && isWait(event)) return 'waiting for the person, so not counted as tool time';
  if (event.kind !== 'call' && event.basis === 'elapsed') return 'elapsed between two timestamps';
  return event.basis ? BASIS_WORDS[event.basis] : undefined;
}

function timeFacts(trace: Trace, event: TraceEvent): Fact[] {
  const value = event.durationMs === null ? null : formatDuration(event.durationMs);
  return [startOf(trace, event), { label: 'Duration', value, note: durationNote(event) }, shareOf(trace, event)];
}

function alongside(trace: Trace, call: Call): Fact {
  const label = 'Alongside';
  const { at, durationMs } = call;
  if (at === null || durationMs === null) return { label, value: null };
  const ancestors = new Set(ancestorsOf(call));
  const others = trace.calls.filter((other) => {
    if (other === call || other.at === null || other.durationMs === null) return false;
    const overlaps = other.at < at + durationMs && at < other.at + other.durationMs;
    return overlaps && !ancestors.has(other) && !ancestorsOf(other).includes(call);
  });
  const named = others
    .slice(0, NAMED_NEIGHBOURS)
    .map((other) => `${labelOf(other)} (${formatDuration(other.durationMs)})`);
  if (others.length > named.length) named.push(`${formatCount(others.length - named.length)} more`);
  return { label, value: named.join(', ') || 'no other call' };
}

function callFacts({ trace, pricing }: Inspection, call: Call): Fact[] {
  const { round, subAgent } = call;
  const facts = [{ label: 'Outcome', value: CALL_STATUS_WORDS[statusOf(call)] }, ...timeFacts(trace, call)];
  if (round)
    facts.push({
      label: 'Asked for by',
      value: dotted(labelOf(round), ...roundFigures(round, roundCost(pricing, round))),
    });
  if (trace.firstAt !== null) facts.push(alongside(trace, call));
  if (subAgent) facts.push({ label: 'Sub-agent', value: totalsLine(ownTally(subAgent)) });
  if (subAgent?.subAgents.length)
    facts.push({ label: 'With its sub-agents', value: totalsLine(rolledUpTally(subAgent)) });
  if (subAgent) facts.push(...subAgentCostFacts(pricing, subAgent));
  return facts;
}

function roundFacts({ trace, pricing }: Inspection, round: Round): Fact[] {
  const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens } = round.usage ?? usageOf();
  const tokens = (label: string, count: number | null, note?: string): Fact => ({
    label,
    value: count === null ? null : plural(count, 'token'),
    note,
  });
  const accounting = { separate: 'beside the input', included: 'part of the input', unknown: undefined }[
    trace.traits.cacheAccounting
  ];
  return [
    ...timeFacts(trace, round),
    tokens('Input', inputTokens),
    ...(cacheReadTokens ? [tokens('Cache read', cacheReadTokens, accounting)] : []),
    ...(cacheWriteTokens ? [tokens('Cache write', cacheWriteTokens, accounting)] : []),
    tokens('Output', outputTokens),
    roundCostFact(pricing, round),
  ];
}

function entryFacts(trace: Trace, event: TraceEvent): Fact[] {
  if (event.kind === 'step' || (event.kind === 'marker' && event.durationMs !== null)) return timeFacts(trace, event);
  return (event.kind === 'user' || event.kind === 'marker') && event.at !== null ? [startOf(trace, event)] : [];
}

export function hoverOf(inspection: Inspection, event: TraceEvent): Hover {
  const { trace } = inspection;
  const recorded = sectionsOf(event).flatMap(({ facts = [] }) => facts.filter(({ inHover }) => inHover));
  const own = [...contextFacts(inspection, event), ...recorded];
  const hover: Hover = { id: event.id, title: labelOf(event), subtitle: '', status: null, facts: own, text: null };
  switch (event.kind) {
    case 'call':
      return {
        ...hover,
        subtitle: describeCall(event).headline,
        status: statusOf(event),
        facts: [...callFacts(inspection, event), ...own],
      };
    case 'round': {
      const subtitle = dotted(event.model && inert(event.model), event.status !== 'completed' && event.status);
      return { ...hover, subtitle, facts: [...roundFacts(inspection, event), ...own] };
    }
    case 'fold':
      return { ...hover, subtitle: foldLabel(event) };
    default: {
      const fragments = fragmentCount(event);
      const { text } = readableOf(readBody(event.body));
      return {
        ...hover,
        subtitle:
          fragments > 1 ? `${plural(fragments, 'fragment')} merged` : (event.extra?.sealed ?? badgeOf(event) ?? ''),
        facts: [...entryFacts(trace, event), ...own],
        text: text ? inert(clip(text, TEXT_CHARS)) : null,
      };
    }
  }
}
