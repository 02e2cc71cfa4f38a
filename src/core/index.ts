// The way into the core. Importing it brings in every reader and rule, so the extension host takes only types from it.

// Find traces.
export { Catalog } from './catalog/catalog';
export type { Scope } from './catalog/views';
export { isTrace, tracesIn } from './session/folder';
export { draftMapping } from './session/own-formats';
export { type Glance, glance } from './session/recognise';

// Read one as it stands, or keep it open and follow its files.
export { checkTrace, type LoadedTrace, type ReadOptions, readTrace } from './session/read-trace';
export { type OpenOptions, OpenTrace } from './session/open-trace';
export { type Input, readText } from './source/storage';
export { isFile, isFolder, isSameFile, stampOf, statOrNull } from './source/disk';
export { isUnder } from './source/roots';
export { LIMITS } from './source/limits';
export { causeOf, pastLimit, Refusal } from './source/refusal';
export { findConfig } from './config/discovery';
export { type ConfigOptions, parseConfig, readConfig, TraceConfig } from './config/read';

// Walk its events, and read their texts.
export { readBody } from './model/body';
export { prettyJson, readableOf } from './model/content';
export { type Call, type Entry, isCounted, type TraceEvent } from './model/events';
export { walk } from './model/placement';
export type { Trace } from './model/trace';
export {
  type CallStatus,
  type EventId,
  isDoubtful,
  isFailure,
  type Reading,
  type Section,
  type Severity,
  TRACE_STATUSES,
  type Verdict,
} from './model/values';
export type { SourceFile } from './source/file';
export { isObject } from './source/node';

// Ask about it.
export { expectPage } from './slices';
export { loadPriceList } from './analysis/cost/list-prices';
export { eventOnLine } from './analysis/event-on-line';
export { type Location, locationOf, positionOf, tokenOf } from './analysis/location';
export { Matcher, type SearchPattern } from './analysis/search/pattern';
export { type Hit, scan } from './analysis/search/scan';
export { sectionsOf } from './analysis/sections';
export { type ToolAction, readToolUse } from './analysis/tools';
export { RULES } from './rules';
export type { Finding } from './rules/finding';
export { maskSecrets, secretsIn } from './secrets/masking';
export { isQueryName, type Params, type QueryName, type Result, runQuery } from './views';
export type { Profile } from './views/context/types';
export { callEntries } from './views/calls';
export { type FileReport, type FindingReport, reportsOf } from './views/check-report';
export type { EventPlace } from './views/event-place';
export { countProblems } from './views/findings';
export { Inspection } from './views/inspection';
export { badgeOf, callLine, labelOf } from './views/lines';
export { highlightsOf, type HighlightView, type Overview, overviewJson, overviewOf } from './views/overview';
export { overviewLines } from './views/overview-lines';
export { matchEntry, type MatchingEvent, matchingEvents } from './views/matching-events';
export { type SearchMatch, matchesAt } from './views/search-match';
export { foldLabel, fragmentCount } from './views/rows';
export { TranscriptText } from './views/transcript/lines';
export { MIN_PART_CHARS, transcriptPart } from './views/transcript/part';
export { summaryOf } from './views/summary';
export type { BodyPart, FindingView, HeaderData, PricedSummary, Row, Summary, TraceState } from './views/types';

// Compare two.
export { Comparison } from './compare/comparison';
export { OpenComparison, type ComparedRun } from './compare/open-comparison';
export { differingTexts, pairDiff } from './compare/pair-diff';
export { recordedCostOf } from './compare/totals';
export type { Both, ComparedCall, ComparedRow, DiffRow, WordRun, Side } from './compare/types';

// Read many. What is done with their rows is in `runs/table`, which a page can import too.
export { type CollectOptions, collectRuns } from './runs/collect';
export { runsCsv } from './runs/csv';
export { type FoundFile, listFiles, readFiles } from './runs/files';
export { type Folded, foldRuns } from './runs/folding/fold';
export { type Job, Pool, type PoolOptions, servePool } from './runs/pool';
export { type FileRuns, readRuns, RUNS_JOB, type RunSettings } from './runs/read-runs';
export { placeOf, runsJson, type RunsReport } from './runs/report';
export { joinScores, readScores } from './runs/scores';
export { SEARCH_JOB, searchFiles } from './runs/search';
export { DETAILS_JOB } from './runs/tables/details';
export { TABLE_FORMS, type TableForm } from './runs/tables/encoders';
export { makeTableFolders, writeTables } from './runs/tables/write';

// Answer a model's questions.
export { type ToolDefinition, toolDefinitions, type ToolInput } from './tools/definitions';
export { Toolbox, type ToolboxOptions, type ToolCall } from './tools/toolbox';

// Export it.
export { type CopyRequest, copyText } from './export/copy';
export { type Destination, destinationOf, discardDraft, keepDraft, writeDraft, writeWhole } from './export/destination';
export { Exporter, type ExportOptions } from './export/exporter';
export { jsonPieces, lazyList, lazyObject } from './export/json';
export { inline as markdownInline } from './export/markdown-text';
export { EXPORT_FORMS, type ExportForm, type ExportOutcome, outcomeText } from './export/outcome';

// Mend a copy of it.
export { copyDestination, keepCopy, pathBeside } from './repair/destination';
export { type Preview, previewOf } from './repair/preview';
export { quickFix, type Shown, type TextEdit } from './repair/quick-fix';
export { Repair, type RepairOptions } from './repair/repair';
export {
  CONVERTED,
  errorsLeft,
  GROWING,
  isPastFailure,
  type Leftover,
  type RepairReport,
  verdictOf,
} from './repair/report';
