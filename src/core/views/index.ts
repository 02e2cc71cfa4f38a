// Every question that a view can ask of an open trace. The RPC types of the worker and the webview derive from it.
import * as z from 'zod';
import { Bookmarks, bookmarkSchema } from '../analysis/bookmarks';
import { runCostInSteps } from '../analysis/cost/run-cost';
import { eventOnLine } from '../analysis/event-on-line';
import { maskLabels } from '../secrets/masking';
import { runInBackground } from '../slices';
import { detailOf, extensionOf, fragmentsPage, readPart, textPage } from './bodies';
import { contextFill, fillParams } from './context/fill';
import { contextFlame, flameParams } from './context/flame';
import { requestDiff } from './context/misses';
import { profileParams, profileView } from './context/profile';
import { copySubjects } from './copy-subjects';
import { fileCalls, fileChange, filesPage } from './files';
import { filterChoices } from './filter-choices';
import { countProblems, findingsPage, helpOf, invariantView } from './findings';
import { hoverOf } from './hover';
import type { Inspection } from './inspection';
import { promptsPage } from './outline';
import { overviewOf, shownTitle } from './overview';
import {
  bodyPart,
  count,
  eventId,
  page,
  positionSchema,
  treeOptionsSchema,
  usageSeriesParams,
  viewSchema,
} from './params';
import { eventNamedBy } from './provider-error';
import { rowOf } from './row-list';
import { rowsPage } from './rows';
import { rulerMarks, rulerParams } from './ruler';
import { runsPage, shownRun } from './runs';
import { matchRanges, matchRangesSchema, search, searchSchema } from './search';
import { eventAt, foldsOf, sourcePlaceOf } from './source';
import { unpricedSummaryOf } from './summary';
import { laneParams, lanesIn, spanOf, spanOfParams, spanPage, spanPageParams, timelineOf } from './timeline';
import { suitedGrouping, treeNodes, treePath } from './tree';
import type { HeaderData } from './types';
import { usageSeries } from './usage/series';
import { usageTables } from './usage/tables';
import { outputSizes, toolRows } from './usage/tools';

interface Query<P, R> {
  params: z.ZodType<P>;
  /** A long query is async: it pauses now and then, and stops when `signal` says so. */
  run(inspection: Inspection, params: P, signal?: AbortSignal): R | Promise<R>;
}

function query<P, R>(params: z.ZodType<P>, run: Query<P, R>['run']): Query<P, R> {
  return { params, run };
}

/** For what is shown outside the transcript, where a secret would be seen without being looked for. */
function labels<P, R>(params: z.ZodType<P>, run: Query<P, R>['run']): Query<P, R> {
  return query(params, async (...asked) => maskLabels(await run(...asked)));
}

/** A provider's message is a few lines; what follows is a stack trace. */
const MAX_PASTED_LENGTH = 16 * 1024;

const none = z.object({});
const byId = z.object({ id: eventId });

function headerOf(inspection: Inspection): HeaderData {
  const { trace, check } = inspection;
  const shown = shownRun(trace);
  return {
    title: shownTitle(trace),
    summary: { ...unpricedSummaryOf(trace), traces: [] },
    runs: { total: trace.runs.size, shown },
    sections: shown?.metadata ? [{ title: 'Run', facts: shown.metadata }, ...trace.sections] : trace.sections,
    problems: countProblems(check.findings),
    invariants: check.judgements
      .filter(({ source }) => source === 'declared')
      .map((each) => invariantView(inspection, each)),
  };
}

const QUERIES = {
  header: labels(none, headerOf),
  overview: query(z.object({ limit: count.optional() }), overviewOf),
  cost: labels(none, ({ pricing }, _, signal) => runInBackground(runCostInSteps(pricing), signal)),
  runs: labels(page.extend({ text: z.string() }), ({ trace }, params) => runsPage(trace, params)),
  rows: query(page.extend({ view: viewSchema }), rowsPage),
  rowOf: query(z.object({ view: viewSchema, id: eventId }), rowOf),
  ruler: query(rulerParams, rulerMarks),
  detail: query(byId, (inspection, { id }) => detailOf(inspection.event(id))),
  text: query(z.object({ id: eventId, part: bodyPart, offset: count }), textPage),
  textExtension: query(byId.extend({ part: bodyPart }), (inspection, { id, part }) =>
    extensionOf(inspection.event(id), part),
  ),
  fragments: query(byId.extend({ offset: count }), (inspection, { id, offset }) =>
    fragmentsPage(inspection.event(id), offset),
  ),
  image: query(z.object({ id: eventId, part: bodyPart, index: count }), (inspection, { id, part, index }) => {
    const dataUrl = readPart(inspection, inspection.event(id), part).images[index];
    return dataUrl === undefined ? null : { dataUrl };
  }),
  hover: labels(byId, (inspection, { id }) => hoverOf(inspection, inspection.event(id))),

  search: query(searchSchema, search),
  matchRanges: query(matchRangesSchema, (_, params) => matchRanges(params)),
  filterChoices: query(none, ({ trace }) => filterChoices(trace)),
  prompts: labels(page, promptsPage),
  copySubjects: query(byId, (inspection, { id }) => copySubjects(inspection.event(id))),

  files: query(page, filesPage),
  fileCalls: query(page.extend({ file: count }), fileCalls),
  fileChange: query(z.object({ id: eventId, nth: count }), fileChange),

  findings: query(z.object({ offset: count, limit: count, order: z.enum(['file', 'severity']) }), findingsPage),
  ruleHelp: query(z.object({ rule: z.string() }), (inspection, { rule }) => helpOf(inspection, rule)),
  invariants: query(none, (inspection) => inspection.check.judgements.map((each) => invariantView(inspection, each))),
  providerError: query(z.object({ text: z.string() }), (inspection, { text }) =>
    eventNamedBy(inspection, text.slice(0, MAX_PASTED_LENGTH)),
  ),

  tree: query(z.object({ options: treeOptionsSchema, key: z.string().nullable() }), treeNodes),
  suitedGrouping: query(none, suitedGrouping),
  treePath: query(z.object({ options: treeOptionsSchema, id: eventId }), treePath),

  timeline: query(none, timelineOf),
  lanes: labels(laneParams, lanesIn),
  spans: labels(spanPageParams, spanPage),
  spanOf: query(spanOfParams, spanOf),

  usageSeries: labels(usageSeriesParams, usageSeries),
  usageTables: labels(none, usageTables),
  toolUsage: labels(none, ({ trace }) => toolRows(trace)),
  outputSizes: labels(none, ({ trace }, _, signal) => outputSizes(trace, signal)),

  profile: labels(profileParams, profileView),
  contextFlame: labels(flameParams, contextFlame),
  contextFill: labels(fillParams, contextFill),
  requestDiff: query(byId, requestDiff),

  locate: query(byId, (inspection, { id }) => sourcePlaceOf(inspection.event(id))),
  isCompressed: query(z.object({ path: z.string() }), ({ trace }, { path }) =>
    trace.files.some((file) => file.path === path && file.compressed),
  ),
  eventAt: query(positionSchema, ({ trace }, place) => eventAt(trace, place)),
  eventOnLine: query(positionSchema.partial({ column: true }), ({ trace }, place) => eventOnLine(trace, place).id),
  folds: query(positionSchema.pick({ path: true }), ({ trace }, { path }) => foldsOf(trace, path)),
  bookmarks: query(z.object({ ids: z.array(eventId) }), ({ trace }, { ids }) => {
    const marks = new Bookmarks(trace);
    return ids.flatMap((id) => trace.events[id] ?? []).map((event) => marks.of(event));
  }),
  findBookmarks: query(z.object({ bookmarks: z.array(bookmarkSchema) }), ({ trace }, { bookmarks }) => {
    const marks = new Bookmarks(trace);
    return bookmarks.map((bookmark) => marks.find(bookmark));
  }),
};

export type QueryName = keyof typeof QUERIES;
export type Params<N extends QueryName> = z.infer<(typeof QUERIES)[N]['params']>;
export type Result<N extends QueryName> = Awaited<ReturnType<(typeof QUERIES)[N]['run']>>;

export function isQueryName(name: unknown): name is QueryName {
  return typeof name === 'string' && Object.hasOwn(QUERIES, name);
}

/** `params` may come from a webview, so they are checked here. */
export async function runQuery<N extends QueryName>(
  inspection: Inspection,
  name: N,
  params: unknown,
  signal?: AbortSignal,
): Promise<Result<N>> {
  const chosen: Query<unknown, unknown> = QUERIES[name];
  const parsed = chosen.params.safeParse(params);
  if (!parsed.success) throw new Error(`The "${name}" query was asked with wrong parameters.`);
  return (await chosen.run(inspection, parsed.data, signal)) as Result<N>;
}
