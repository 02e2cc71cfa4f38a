import { sectionsOf } from '../analysis/sections';
import { clip, dotted, inert } from '../display/text';
import { formatCost, formatCount, formatDuration, formatOffset, formatShare, plural } from '../display/units';
import { BASIS_WORDS, CALL_STATUS_WORDS } from '../display/words';
import { readBody } from '../model/body';
import { readableOf } from '../model/content';
import { type Call, type Round, statusOf, type Tally, type TraceEvent } from '../model/events';
import { ownTally, rolledUpTally } from '../model/tally';
import type { Trace } from '../model/trace';
import { usageOf } from '../model/usage';
import type { Fact } from '../model/values';
import { describeCall } from './cards';
import { badgeOf, labelOf } from './lines';
import { ancestorsOf } from './row-list';
import { foldLabel, fragmentCount } from './rows';
import type { Hover } from './types';
import { roundFigures } from './words';

const NAMED_NEIGHBOURS = 3;
const TEXT_CHARS = 4000;

function shareOf(trace: Trace, { durationMs, kind, thread }: TraceEvent): Fact {
  const { duration, waitingMs } = trace;
  const label = 'Share of run';
  if (durationMs === null) return { label, value: null };
  if (!duration) {
    const total = kind === 'call' && !thread.parent ? thread.toolMs : null;
    return total
      ? { label: 'Share of tool time', value: `${formatShare(durationMs / total)} of ${formatDuration(total)}` }
      : { label, value: null };
  }
  const waited = duration.basis === 'elapsed' ? waitingMs : 0;
  const total = duration.ms - waited;
  // Work in the background can go on while the agent waits, and so outlast its working time.
  const [base, note] =
    durationMs <= total && waited ? [total, 'without the time spent waiting for the person'] : [duration.ms];
  return { label, value: base > 0 ? `${formatShare(durationMs / base)} of ${formatDuration(base)}` : null, note };
}

function timeFacts(trace: Trace, event: TraceEvent): Fact[] {
  const { at, durationMs, basis } = event;
  const basisNote =
    event.kind === 'round' && basis === 'elapsed' ? 'elapsed between two timestamps' : basis && BASIS_WORDS[basis];
  return [
    { label: 'Started', value: at === null ? null : `${formatOffset(trace.offsetOf(at))} into the run` },
    { label: 'Duration', value: durationMs === null ? null : formatDuration(durationMs), note: basisNote ?? undefined },
    shareOf(trace, event),
  ];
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

function tallyLine({ rounds, toolCalls, usage }: Tally): string {
  return [plural(rounds, 'round'), plural(toolCalls, 'call'), ...roundFigures({ durationMs: null, usage })].join(' · ');
}

function callFacts(trace: Trace, call: Call): Fact[] {
  const { round, subAgent } = call;
  const facts = [{ label: 'Outcome', value: CALL_STATUS_WORDS[statusOf(call)] }, ...timeFacts(trace, call)];
  if (round) facts.push({ label: 'Asked for by', value: [labelOf(round), ...roundFigures(round)].join(' · ') });
  if (trace.firstAt !== null) facts.push(alongside(trace, call));
  if (subAgent) facts.push({ label: 'Sub-agent', value: tallyLine(ownTally(subAgent)) });
  if (subAgent?.subAgents.length)
    facts.push({ label: 'With its sub-agents', value: tallyLine(rolledUpTally(subAgent)) });
  return facts;
}

function roundFacts(trace: Trace, round: Round): Fact[] {
  const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, costUsd } = round.usage ?? usageOf();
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
    { label: 'Cost', value: costUsd === null ? null : formatCost(costUsd) },
  ];
}

export function hoverOf(trace: Trace, event: TraceEvent): Hover {
  const own = sectionsOf(event).flatMap(({ facts = [] }) => facts.filter(({ inHover }) => inHover));
  const hover: Hover = { id: event.id, title: labelOf(event), subtitle: '', status: null, facts: own, text: null };
  switch (event.kind) {
    case 'call':
      return {
        ...hover,
        subtitle: describeCall(event).headline,
        status: statusOf(event),
        facts: [...callFacts(trace, event), ...own],
      };
    case 'round': {
      const subtitle = dotted(event.model && inert(event.model), event.status !== 'completed' && event.status);
      return { ...hover, subtitle, facts: [...roundFacts(trace, event), ...own] };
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
        facts: event.kind === 'step' ? [...timeFacts(trace, event), ...own] : own,
        text: text ? inert(clip(text, TEXT_CHARS)) : null,
      };
    }
  }
}
