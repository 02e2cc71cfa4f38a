// Each tool's answer in words. Every statement cites its file and line.
import { eventOnLine } from '../analysis/event-on-line';
import { positionOf } from '../analysis/location';
import { Matcher } from '../analysis/search/pattern';
import { scan } from '../analysis/search/scan';
import { textsOf } from '../analysis/search/texts';
import { Comparison } from '../compare/comparison';
import type { Both, ComparedRow } from '../compare/types';
import { countsText, formatDifference, formatTotal, headlineOf, rowText as differenceText } from '../compare/words';
import { dotted, headOf, inert, oneLine, spaced, tailOf } from '../display/text';
import { costFigure, formatCount, formatDuration, formatShare, plural } from '../display/units';
import { CALL_STATUS_WORDS, problemsText, READING_WORDS } from '../display/words';
import { readBody } from '../model/body';
import type { TraceEvent } from '../model/events';
import { isDoubtful } from '../model/values';
import type { RunRow } from '../runs/table/row';
import { maskSecrets } from '../secrets/masking';
import { runInSlices } from '../slices';
import { runQuery } from '../views';
import { estimateText, missTotalsText, partName, peakText, profileTotalsText } from '../views/context/words';
import type { EventPlace } from '../views/event-place';
import { countProblems, findingsPage } from '../views/findings';
import type { Inspection } from '../views/inspection';
import { labelOf } from '../views/lines';
import { overviewOf } from '../views/overview';
import { summaryOf } from '../views/summary';
import { TranscriptText } from '../views/transcript/lines';
import { rowText, transcriptPart } from '../views/transcript/part';
import { costCaveat, summaryLine } from '../views/words';
import type { ToolInput } from './definitions';
import { fitting, paged, type Reply } from './reply';

/** "logs/run.jsonl:12". Without a position, the file alone. */
export type Cite = (path: string, position?: { line: number; column: number }) => string;

export interface Asking {
  inspection: Inspection;
  cite: Cite;
  signal: AbortSignal | undefined;
}

const DEFAULT_AROUND = 4;
const CONTEXT_CHARS = 100;
const LISTED_PARTS = 10;
const MAX_HIGHLIGHTS = 200;

function citeEvent({ cite }: Pick<Asking, 'cite'>, event: TraceEvent): string {
  return cite(event.ref.file.path, positionOf(event));
}

function citePlace(asking: Asking, { event }: EventPlace): string {
  return citeEvent(asking, asking.inspection.event(event));
}

/** The file, and what must be known before any of its figures is trusted. */
function heading({ inspection: { trace }, cite }: Asking): string {
  const isMixed = trace.traceId === null && trace.runs.size > 1;
  return spaced(
    `${cite(trace.files[0]?.path ?? '')} (${trace.formatLabel}).`,
    READING_WORDS[trace.reading]?.meaning,
    isMixed && `It holds ${formatCount(trace.runs.size)} runs, read together; list_runs gives the id of each.`,
  );
}

function verdict({ inspection: { trace, check } }: Asking): string {
  return problemsText(countProblems(check.findings), isDoubtful(trace.reading));
}

async function overview(asking: Asking, { offset = 0 }: ToolInput<'overview'>): Promise<Reply> {
  const { inspection, signal } = asking;
  const at = (place: EventPlace): string => citePlace(asking, place);
  const summary = summaryOf(inspection.trace, inspection.pricing);
  const told = await overviewOf(inspection, { limit: MAX_HIGHLIGHTS }, signal);
  const { requestAt, lastAnswerAt, lastAction, lastTest } = told;
  const facts = [
    dotted(summaryLine(summary), `${formatCount(summary.failedCalls)} failed`, `findings: ${verdict(asking)}`),
    costCaveat(summary.cost),
    requestAt && `Request (${at(requestAt)}): ${told.request}`,
    lastAnswerAt && `Last answer (${at(lastAnswerAt)}): ${told.lastAnswer}`,
    lastAction &&
      `Last action (${at(lastAction)}): ${dotted(lastAction.tool, lastAction.text, CALL_STATUS_WORDS[lastAction.status])}`,
    lastTest && `Last test (${at(lastTest)}): ${dotted(lastTest.command, lastTest.outcome, lastTest.words)}`,
    `${plural(told.filesChanged, 'file')} changed. ${plural(told.highlightCount, 'highlight')}.`,
  ];
  const reply = paged([heading(asking), ...facts].filter(Boolean).join('\n'), told.highlights, offset, (highlight) => {
    const related = highlight.related.map((place) => (place.path === highlight.path ? place.line : at(place)));
    return spaced(
      `- ${at(highlight)} ${highlight.kind}: ${highlight.text}`,
      related.length > 0 && `(also ${related.join(', ')})`,
    );
  });
  return { ...reply, next: spaced(reply.next, 'Read any cited line with the events tool.') };
}

function findings(asking: Asking, { offset = 0 }: ToolInput<'findings'>): Reply {
  const { inspection, cite } = asking;
  const numbers = [...inspection.check.findings.keys()];
  return paged(`${heading(asking)}\nChecked: ${verdict(asking)}.`, numbers, offset, (number) =>
    findingsPage(inspection, { offset: number, limit: 1, order: 'severity' })
      .findings.flatMap(({ location, severity, rule, message, related }) => [
        `- ${cite(location.path, location)} ${severity} ${rule}: ${message}`,
        ...related.map((other) => `    ${cite(other.location.path, other.location)} ${other.message}`),
      ])
      .join('\n'),
  );
}

function events(asking: Asking, input: ToolInput<'events'>, selected?: TraceEvent): Reply {
  const { trace } = asking.inspection;
  const { line, column, offset = 0, around = offset > 0 ? 0 : DEFAULT_AROUND } = input;
  const at = line === undefined ? selected : eventOnLine(trace, { line, column });
  const text = new TranscriptText(trace, { mask: maskSecrets, showsAll: at?.kind === 'note' });
  const head = at
    ? `${heading(asking)} Around ${citeEvent(asking, at)}.\n`
    : `${heading(asking)} The end of the run.\n`;
  if (!at || around > 0) {
    const data = fitting((maxChars) => head + transcriptPart(text, { at, around, tail: 2 * around + 1, maxChars }));
    return {
      data,
      next: 'For more, call again with another line; for one clipped event whole, with its line and around 0.',
    };
  }
  const rest = rowText(text, { event: at, depth: 0 }).slice(offset);
  const data = fitting((maxChars) => head + headOf(rest, maxChars));
  const shown = data.length - head.length;
  return { data, next: shown < rest.length ? `There is more: call again with offset ${offset + shown}.` : undefined };
}

/** Matches are sought again in the masked text, or a search could spell out a key. */
function* excerpts(hits: readonly TraceEvent[], matcher: Matcher): Generator<void, [TraceEvent, string][]> {
  const found: [TraceEvent, string][] = [];
  for (const event of hits) {
    for (const searched of textsOf(event, readBody)) {
      const text = maskSecrets(inert(searched.text));
      const [range] = matcher.ranges({ ...searched, text });
      if (!range) continue;
      const [start, end] = range;
      found.push([
        event,
        oneLine(tailOf(text.slice(0, start), CONTEXT_CHARS) + text.slice(start, end + CONTEXT_CHARS), 400),
      ]);
      break;
    }
    yield;
  }
  return found;
}

async function search(asking: Asking, { text, offset = 0 }: ToolInput<'search'>): Promise<Reply> {
  const { inspection, signal } = asking;
  const matcher = new Matcher({ text, isRegex: false, matchCase: false });
  const hits = (await scan(inspection.trace, matcher, undefined, signal)).map(({ event }) => event);
  const found = await runInSlices(excerpts(hits, matcher), signal);
  const head = `${heading(asking)}\nThe text is in ${plural(found.length, 'event')}.`;
  return paged(
    head,
    found,
    offset,
    ([event, excerpt]) => `- ${citeEvent(asking, event)} ${labelOf(event)}: ${excerpt}`,
  );
}

async function profile(asking: Asking, { offset = 0 }: ToolInput<'profile'>): Promise<Reply> {
  const made = await runQuery(asking.inspection, 'profile', {}, asking.signal);
  const { promptTokens, peak } = made;
  const weight = ({ carriedTokens, estimatedCostUsd }: (typeof made.parts)[number]): string =>
    dotted(
      formatShare(carriedTokens / (promptTokens ?? 1)),
      plural(carriedTokens, 'token'),
      estimateText(estimatedCostUsd),
    );
  const lines = [
    made.unavailable ?? profileTotalsText(made),
    ...made.notes,
    peak && `Fullest at ${citePlace(asking, peak)}: ${peakText(peak)}`,
    ...made.parts.slice(0, LISTED_PARTS).map((part) => `${partName(part)}: ${weight(part)}`),
    made.largest.length > 0 && 'Largest additions:',
    ...made.largest.slice(0, LISTED_PARTS).map((each) => `- ${citePlace(asking, each)} ${each.label}: ${weight(each)}`),
    missTotalsText(made.cacheMissTotals),
    ...made.cacheMisses.map(
      (miss) =>
        `- ${citePlace(asking, miss)} ${dotted(miss.text, plural(miss.tokens, 'token'), estimateText(miss.extraCostUsd))}`,
    ),
  ];
  return paged(heading(asking), lines.filter(Boolean), offset, String);
}

export function compare(runs: Both<Asking>, offset = 0): Reply {
  const comparison = new Comparison({ a: runs.a.inspection, b: runs.b.inspection });
  const { totals, counts } = comparison.overview;
  const head = [
    `A: ${heading(runs.a)}\nB: ${heading(runs.b)}`,
    headlineOf(comparison.overview),
    ...totals.map((total) =>
      spaced(
        `${total.label}: ${formatTotal(total, 'a')} → ${formatTotal(total, 'b')}`,
        formatDifference(total),
        total.note,
      ),
    ),
    `Calls: ${countsText(counts)}`,
  ];
  const sideText = (row: ComparedRow, side: 'a' | 'b'): string => {
    const [shown, call] = [row[side], comparison.callsAt(row.row)[side]];
    return shown && call
      ? `\n    ${side.toUpperCase()} ${citeEvent(runs[side], call)} ${dotted(shown.name, shown.headline, CALL_STATUS_WORDS[shown.status])}`
      : '';
  };
  const differing = comparison.rows.filter(({ kind }) => kind !== 'same');
  return paged(
    head.join('\n'),
    differing,
    offset,
    (row) => `- ${differenceText(row)}${sideText(row, 'a')}${sideText(row, 'b')}`,
  );
}

export function runText(row: RunRow, cite: Cite): string {
  const { path, traceId, match, highlight } = row;
  const figures = dotted(
    row.startedAt,
    row.model,
    row.status,
    row.durationMs !== null && formatDuration(row.durationMs),
    row.cost && costFigure(row.cost),
    `${plural(row.toolCalls, 'call')}, ${formatCount(row.failedCalls)} failed`,
    problemsText({ error: row.errors, warning: row.warnings, info: 0 }, isDoubtful(row.reading)),
  );
  return [
    spaced(`- ${cite(path)}`, traceId !== null && `(trace ${oneLine(traceId, Infinity)})`, figures),
    row.prompt && oneLine(row.prompt, 140),
    match && `matches at ${cite(match.path ?? path, match)}`,
    highlight && `${cite(highlight.at.path ?? path, highlight.at)} ${highlight.text}`,
  ]
    .filter(Boolean)
    .join('\n    ');
}

/** The tools that are about one trace. */
export const TRACE_ANSWERS = { overview, findings, events, search, profile };
