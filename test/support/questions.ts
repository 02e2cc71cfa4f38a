// One of each question that a view can ask. The type makes a new query fail to compile until it is listed here.
import type { TraceEvent } from '../../src/core/model/events';
import { type Params, type QueryName, runQuery } from '../../src/core/views';
import type { Inspection } from '../../src/core/views/inspection';

export type Question = { [N in QueryName]: [name: N, params: Params<N>] }[QueryName];

const PAGE = { offset: 0, limit: 200 };
const BY_ROUND = { groupBy: 'round', sortBy: 'order', failuresOnly: false } as const;
const BY_PROMPT = { ...BY_ROUND, groupBy: 'prompt' } as const;
const BY_TOOL = { groupBy: 'tool', sortBy: 'duration', failuresOnly: false } as const;

/** Most calls change no file and most rounds miss no cache, so the queries for those rightly refuse them. */
export async function answerTo(inspection: Inspection, [name, params]: Question): Promise<unknown> {
  return runQuery(inspection, name, params).catch((error: unknown) => {
    if (error instanceof Error && /records no (?:change|requests)/.test(error.message)) return null;
    throw error;
  });
}

/** `events` are those to ask about singly; `expanded` the rows that are open. */
export function questionsAbout(events: readonly TraceEvent[], expanded: number[]): Question[] {
  const ids = events.map(({ id }) => ({ id }));
  const calls = events.filter(({ kind }) => kind === 'call').map(({ id }) => ({ id }));
  const view = { expanded };
  const pattern = { text: 'e', isRegex: false, matchCase: false };
  const parameters: { [N in QueryName]: Params<N>[] } = {
    header: [{}],
    overview: [{}],
    runs: [{ text: 'a', offset: 0, limit: 5 }],
    rows: [
      { view, ...PAGE },
      { view: { expanded: [], filter: { kinds: ['call'] } }, ...PAGE },
    ],
    rowOf: ids.map(({ id }) => ({ view, id })),
    ruler: (['events', 'highlights', pattern] as const).map((layer) => ({ view, bands: 50, layer })),
    detail: ids,
    text: ids.flatMap(({ id }) => (['body', 'input', 'record'] as const).map((part) => ({ id, part, offset: 0 }))),
    fragments: ids.map(({ id }) => ({ id, offset: 0 })),
    image: calls.map(({ id }) => ({ id, part: 'output', index: 0 })),
    hover: ids,
    search: [{ pattern, index: 1 }],
    matchRanges: [{ pattern, texts: [{ text: 'one', isProse: true }] }],
    textExtension: calls.map(({ id }) => ({ id, part: 'content' })),
    filterChoices: [{}],
    prompts: [PAGE],
    copySubjects: ids,
    files: [PAGE],
    fileCalls: [{ ...PAGE, file: 0 }],
    fileChange: calls.map(({ id }) => ({ id, nth: 0 })),
    findings: [{ offset: 0, limit: Number.MAX_SAFE_INTEGER, order: 'severity' }],
    ruleHelp: [{ rule: 'invalid-json' }],
    invariants: [{}],
    providerError: [{ text: 'messages.1: `tool_use` ids were found without `tool_result` blocks' }],
    tree: [BY_PROMPT, BY_ROUND, BY_TOOL].map((options) => ({ options, key: null })),
    suitedGrouping: [{}],
    treePath: calls.map(({ id }) => ({ options: BY_ROUND, id })),
    timeline: [{}],
    lanes: [{ window: null, pixels: 800 }],
    spans: [{ window: null, ...PAGE }],
    spanOf: ids.map(({ id }) => ({ window: null, id })),
    usageSeries: [{ agent: 'all', columns: 100 }],
    cost: [{}],
    usageTables: [{}],
    toolUsage: [{}],
    outputSizes: [{}],
    profile: [{}],
    contextFlame: [{ by: 'cost', zoom: ['result'] }],
    contextFill: [{ columns: 100 }],
    requestDiff: ids,
    locate: ids,
    isCompressed: events.slice(0, 1).map(({ ref }) => ({ path: ref.file.path })),
    eventAt: [
      { line: 1, column: 1 },
      { line: 5, column: 30 },
      { line: 2 ** 30, column: 1 },
    ],
    eventOnLine: events.slice(0, 1).map(() => ({ line: 1 })),
    folds: [{}],
    bookmarks: [{ ids: ids.map(({ id }) => id) }],
    findBookmarks: [{ bookmarks: [{ id: 1, sort: '', name: null, source: '', before: '', after: '' }] }],
  };
  return Object.entries(parameters).flatMap(([name, list]) => list.map((params) => [name, params] as Question));
}
