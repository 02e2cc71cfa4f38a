// What happened in a run, in a few lines: for the top of the inspector, `agent-trace overview` and the exports.
import { firstRequest, mixesRuns, ownTitleOf } from '../analysis/request';
import { clip, oneLine } from '../display/text';
import { findHighlights, type FoundHighlight } from '../highlights';
import { Evidence, type Mask, type TestRun } from '../highlights/evidence';
import type { HighlightKind } from '../highlights/highlight';
import { readBody } from '../model/body';
import { readableOf } from '../model/content';
import { type Call, type Entry, statusOf, type TraceEvent } from '../model/events';
import type { Trace } from '../model/trace';
import type { CallStatus, Reading, TraceStatus } from '../model/values';
import { maskSecrets } from '../secrets/masking';
import { runInBackground } from '../slices';
import { describeCall } from './cards';
import { type EventPlace, eventPlaceOf } from './event-place';
import type { Inspection } from './inspection';

const SHOWN_HIGHLIGHTS = 5;
const TITLE_CHARS = 100;
const PASSAGE_CHARS = 400;
const MAX_RELATED = 50;
const COUNTED_BYTES = 2 ** 20;

export interface HighlightView extends EventPlace {
  kind: HighlightKind;
  text: string;
  related: EventPlace[];
}

/** Every text is masked, on one line and clipped. */
export interface Overview {
  title: string | null;
  status: TraceStatus;
  reading: Reading;
  /** How many runs are read together. With more than one, there is no request, ending or last test. */
  runs: number;
  request: string | null;
  requestAt: EventPlace | null;
  /** The main agent's last words, even if it went on to act. */
  lastAnswer: string | null;
  lastAnswerAt: EventPlace | null;
  /** Only if the run ended on a call rather than on an answer. */
  lastAction: (EventPlace & { tool: string; text: string; status: CallStatus }) | null;
  /** By the tools for files. What a shell command wrote is not known. */
  filesChanged: number;
  /** `words` are the runner's own, such as "11 failures". */
  lastTest: (EventPlace & Pick<TestRun, 'outcome' | 'words'> & { command: string }) | null;
  /** The most telling first. */
  highlights: HighlightView[];
  highlightCount: number;
}

export interface RunSurvey {
  overview: Omit<Overview, 'highlights' | 'highlightCount'>;
  highlights: FoundHighlight[];
  changes: Evidence['changes'];
}

/** Lines are counted when a place is first asked for, which in a large file would hold up everything else. */
function* countLinesUpTo({ ref }: TraceEvent): Iterable<void> {
  for (let offset = COUNTED_BYTES; offset < ref.start; offset += COUNTED_BYTES)
    yield void ref.file.positions.at(offset);
}

/** How texts of the trace are hidden before they are clipped. An export brings its own. */
export interface Masks {
  text: Mask;
  message(entry: Entry): string;
  headline(call: Call): string;
}

const SECRETS: Masks = {
  text: maskSecrets,
  // Only its opening is shown, and a prompt may hold a whole book.
  message: ({ body }) => maskSecrets(clip(readableOf(readBody(body)).text.trimStart(), PASSAGE_CHARS * 10)),
  headline: (call) => maskSecrets(describeCall(call).headline),
};

/** The run's own title, or else its first request. */
export function shownTitle(trace: Trace, masks = SECRETS): string | null {
  const title = ownTitleOf(trace);
  if (title) return oneLine(masks.text(title), TITLE_CHARS);
  const request = mixesRuns(trace) ? null : firstRequest(trace);
  return request && oneLine(masks.message(request.event), TITLE_CHARS).replace(/ \S{0,20}…$/, '…');
}

function endingOf({ main }: Trace): { answer: Entry | null; action: Call | null } {
  let action: Call | null = null;
  for (let index = main.events.length - 1, event; (event = main.events[index]); index--) {
    if (event.abandoned || event.thread !== main) continue;
    if (event.kind === 'call') action ??= event;
    if (event.kind === 'text' && readableOf(readBody(event.body)).text.trim()) return { answer: event, action };
  }
  return { answer: null, action };
}

export function* survey(inspection: Inspection, masks = SECRETS): Generator<void, RunSurvey> {
  const { trace, pricing } = inspection;
  const evidence = new Evidence(trace, pricing, [...(yield* inspection.ledgers()).values()], masks.text);
  yield* evidence.read();
  const highlights = yield* findHighlights(evidence);
  const isMixed = mixesRuns(trace);
  const request = isMixed ? null : firstRequest(trace);
  const { answer, action } = isMixed ? { answer: null, action: null } : endingOf(trace);
  const test = isMixed ? null : evidence.lastTest;
  for (const event of [answer, action, test?.call]) if (event) yield* countLinesUpTo(event);
  const overview: RunSurvey['overview'] = {
    title: shownTitle(trace, masks),
    status: trace.main.status,
    reading: trace.reading,
    runs: isMixed ? trace.runs.size : 1,
    request: request && oneLine(masks.message(request.event), PASSAGE_CHARS),
    requestAt: request && eventPlaceOf(request.event),
    lastAnswer: answer && oneLine(masks.message(answer), PASSAGE_CHARS),
    lastAnswerAt: answer && eventPlaceOf(answer),
    lastAction: action && {
      tool: evidence.quote(action.name),
      text: masks.headline(action),
      status: statusOf(action),
      ...eventPlaceOf(action),
    },
    filesChanged: new Set([...evidence.changes.values()].flat()).size,
    lastTest: test
      ? {
          outcome: test.outcome,
          words: test.words && evidence.quote(test.words),
          command: evidence.quoteFrom(test.call, test.command.text),
          ...eventPlaceOf(test.call),
        }
      : null,
  };
  return { overview, highlights, changes: evidence.changes };
}

export function overviewFrom({ overview, highlights }: RunSurvey, limit = SHOWN_HIGHLIGHTS): Overview {
  const shown = highlights.slice(0, limit).map(({ kind, text, event, related = [] }) => ({
    kind,
    text,
    ...eventPlaceOf(event),
    related: related.slice(-MAX_RELATED).map(eventPlaceOf),
  }));
  return { ...overview, highlights: shown, highlightCount: highlights.length };
}

const surveys = new WeakMap<Inspection, RunSurvey>();
const underWay = new WeakMap<Inspection, Iterable<void>>();

function* keptSurvey(inspection: Inspection): Generator<void, void> {
  try {
    surveys.set(inspection, yield* survey(inspection));
  } finally {
    underWay.delete(inspection);
  }
}

/** Those who ask at once, as At a glance and the ruler do, take turns at one survey. Each can give up alone. */
export async function surveyOf(inspection: Inspection, signal?: AbortSignal): Promise<RunSurvey> {
  const made = surveys.get(inspection);
  if (made) return made;
  const steps = underWay.get(inspection) ?? keptSurvey(inspection);
  underWay.set(inspection, steps);
  await runInBackground(steps, signal);
  return surveyOf(inspection, signal);
}

/** `limit` is the most highlights to list. */
export async function overviewOf(
  inspection: Inspection,
  { limit }: { limit?: number } = {},
  signal?: AbortSignal,
): Promise<Overview> {
  return overviewFrom(await surveyOf(inspection, signal), limit);
}

/** Every highlight with its events, the most telling first. */
export async function highlightsOf(inspection: Inspection, signal?: AbortSignal): Promise<readonly FoundHighlight[]> {
  return (await surveyOf(inspection, signal)).highlights;
}

type WithoutEventIds<T> = T extends (infer Item)[]
  ? WithoutEventIds<Item>[]
  : T extends object
    ? { [K in keyof T as Exclude<K, 'event'>]: WithoutEventIds<T[K]> }
    : T;

/** `overview --json`. An event's id holds for one reading only, so it is left out. */
export function overviewJson(overview: Overview): WithoutEventIds<Overview> {
  const json = JSON.stringify(overview, (name, value: unknown) => (name === 'event' ? undefined : value));
  return JSON.parse(json) as WithoutEventIds<Overview>;
}
